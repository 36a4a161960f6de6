import type { ReplaceRequest, StaleDraft } from "../generated/api";
import type { Draft as Saved } from "../generated/store";
import { changedFiles, copyFiles, type Files, sameFile, sameFiles } from "../lib/files";
import { RequestError, refusedWith, request } from "../lib/http";
import { keysUnder, recall, remember } from "../lib/storage";

/** What one action did to the files. */
export interface Change {
  before: Files;
  after: Files;
  /** The earlier text is in the history. */
  kept: boolean;
  /** Files whose earlier text the server would not take. */
  tooLarge: string[];
}

/** Text that the server has not acknowledged, as this browser keeps it. */
interface Backup {
  files: Files;
  revision: number;
  /** What the last save sent, if its answer never came. */
  sent?: Files;
  at: number;
}

export type SaveStatus =
  { kind: "saved" | "saving" | "conflict" } | { kind: "failed"; error: RequestError; kept: boolean };

/** Asks the server to replace the draft, if it is still the one that the page has seen. */
export type Replace = (seen: Partial<ReplaceRequest>) => Promise<Saved>;

export type KeptBy = "typing" | "console" | "choice" | "recovery";

interface Listener {
  status(status: SaveStatus): void;
  /** The files changed by some means other than typing. */
  replaced(): void;
  /** Text went to the history, and not by a Change. */
  kept(why: KeptBy): void;
}

const pause = 600;
const retryPause = 2000;

/** The newer draft that comes with a 409. */
function newerDraft(refusal: RequestError): Saved {
  return refusal.body as StaleDraft;
}

/**
 * The learner's files. Every edit goes to the browser's storage at once and to the server soon
 * after, and leaves the storage only when the server has it.
 */
export class Draft {
  files: Files;
  private revision: number;
  /** The files at that revision. */
  private acknowledged: Files;
  private dirty = false;
  private backedUp = true;
  private sent?: Files;
  /** The newer draft that another tab saved. While it is set, the learner has a choice to make. */
  private newer?: Saved;
  private keepReplaced = false;
  /** The change that is being saved, which tells the learner for itself what was kept. */
  private changing?: Change;
  private timer = 0;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly prefix: string;
  private readonly key: string;

  constructor(
    private readonly path: string,
    /** Whose draft the page opened. After a conflict, the revision is that of whoever is signed in. */
    private owner: string | undefined,
    saved: Saved,
    /** The read-only files. A stored draft may hold an earlier course's. */
    private readonly fixed: Files,
    private readonly listener: Listener,
  ) {
    this.files = saved.files;
    this.acknowledged = saved.files;
    this.revision = saved.revision;
    this.prefix = `unsaved:${owner}:${path}:`;
    this.key = this.prefix + crypto.getRandomValues(new Uint32Array(2)).join("");
    addEventListener("online", () => this.saveIn(0));
    document.addEventListener("visibilitychange", () => this.saveIn(0));
    addEventListener("beforeunload", (event) => {
      if (this.dirty && !this.backedUp) event.preventDefault();
      this.save().catch(() => {});
    });
  }

  /** Takes up what earlier visits left unsaved. The newest is shown; the rest go to the history. */
  recover(): void {
    const backups = keysUnder(this.prefix).flatMap((key) => {
      const backup = recall<Backup>(key);
      return backup ? [{ key, ...backup }] : [];
    });
    const [newest, ...older] = backups.toSorted((a, b) => b.at - a.at);
    if (!newest) return;
    this.revision = newest.revision;
    this.sent = newest.sent;
    remember(newest.key, undefined);
    this.edit({ ...newest.files, ...this.fixed });
    this.listener.replaced();
    this.save().catch(() => {});
    for (const { key, files } of older) {
      // After a failure the backup stays, for the next visit.
      this.backupToHistory(key, files).catch(() => {});
    }
  }

  private async backupToHistory(key: string, files: Files): Promise<void> {
    await this.inTurn(() => this.setAside(files));
    remember(key, undefined);
    this.listener.kept("recovery");
  }

  edit(files: Files): void {
    this.files = files;
    this.dirty = true;
    this.backUp();
    if (!this.newer && !this.timer) this.listener.status({ kind: "saving" });
    // Saving at intervals, and not after a pause, means that steady typing is saved too.
    if (!this.timer) this.saveIn(pause);
  }

  /** Takes up what another tab has saved, unless there is unsaved text here. */
  async catchUp(): Promise<void> {
    if (this.dirty) return;
    await this.inTurn(async () => {
      const saved = await request("GET {workspace}/draft", { workspace: this.path });
      this.adopt(saved);
    });
  }

  /** Edits, and has the server keep the replaced text in the history, unless it is not the learner's. */
  async change(edit: (files: Files) => Files, keep = true): Promise<Change> {
    const fitted = await this.flushIfFitting();
    const before = this.files;
    const after = edit(before);
    const unsaved = fitted ? [] : changedFiles(this.acknowledged, before);
    const tooLarge = changedFiles(before, after).filter((name) => unsaved.includes(name));
    const change = { before, after, kept: false, tooLarge };
    if (sameFiles(before, after)) return change;
    this.keepReplaced ||= keep;
    this.changing = change;
    this.edit(after);
    this.listener.replaced();
    // A failure is shown in the status, and tried again.
    await this.save().catch(() => {});
    this.changing = undefined;
    return change;
  }

  /** Has the server replace the files. The request is given what it needs to refuse a page that is behind. */
  async changeOnServer(send: Replace): Promise<Change> {
    const fitted = await this.flushIfFitting();
    return this.inTurn(async () => {
      const before = this.files;
      const unsaved = fitted ? [] : changedFiles(this.acknowledged, before);
      const tooLarge = await this.setAsideWhatFits(unsaved);
      const setAside = tooLarge.length < unsaved.length;
      const saved = await send({ revision: this.revision, owner: this.owner }).catch((error) => this.behind(error));
      // Text typed meanwhile stays. Its save is then stale, which gives the learner the choice.
      if (this.files === before) {
        this.settle();
        this.take(saved);
      }
      return { before, after: { ...saved.files, ...this.fixed }, kept: saved.kept || setAside, tooLarge };
    });
  }

  private behind(error: unknown): never {
    if (!refusedWith(409, error) || this.dirty) throw error;
    this.owner = undefined;
    this.take(newerDraft(error));
    throw new Error("Nothing was replaced: newer work was saved elsewhere, perhaps in another tab. It is shown now.");
  }

  /** Has the server do something with the saved draft, once that is the text on screen. */
  async withSaved<T>(action: () => Promise<T>): Promise<T> {
    await this.catchUp();
    await this.flush();
    return this.inTurn(action);
  }

  /** Runs a command, which works on the saved draft and may change it. */
  onServer<T extends { draft?: Saved }>(action: () => Promise<T>): Promise<T> {
    return this.withSaved(async () => {
      const answer = await action();
      const { draft } = answer;
      if (draft) this.merge(draft);
      if (draft?.kept) this.listener.kept("console");
      return answer;
    });
  }

  /** Ends a conflict. The version that is not chosen stays in the history. */
  async resolve(choice: "mine" | "theirs"): Promise<void> {
    const { newer, files } = this;
    if (!newer) return;
    if (choice === "mine") {
      this.newer = undefined;
      this.revision = newer.revision;
      this.keepReplaced = true;
      return this.save();
    }
    const latest = await this.inTurn(() => this.setAside(files));
    if (this.files !== files) return this.resolve(choice);
    this.newer = undefined;
    this.settle();
    this.take(latest);
    this.listener.kept("choice");
  }

  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = 0;
    return this.inTurn(() => this.put());
  }

  /** Saves, and reports whether the files were within the server's limits. */
  private async flushIfFitting(): Promise<boolean> {
    try {
      await this.flush();
      return true;
    } catch (error) {
      if (refusedWith(413, error)) return false;
      throw error;
    }
  }

  /** Puts in the history as many of the unsaved files as fit, and names those that did not. */
  private async setAsideWhatFits(names: string[]): Promise<string[]> {
    const { files, acknowledged } = this;
    const size = (name: string) => files[name]?.length ?? 0;
    const unsaved = names.toSorted((a, b) => size(b) - size(a));
    for (let count = 1; count < unsaved.length; count++) {
      const left = unsaved.slice(0, count);
      try {
        await this.setAside(copyFiles(files, acknowledged, left));
        return left;
      } catch (error) {
        if (!refusedWith(413, error)) throw error;
      }
    }
    return unsaved;
  }

  private async flush(): Promise<void> {
    await this.save();
    if (this.newer) throw new Error("First choose which version of your files to keep.");
  }

  private saveIn(delay: number): void {
    clearTimeout(this.timer);
    // A failure is shown in the status, and tried again.
    this.timer = setTimeout(() => this.save().catch(() => {}), delay);
  }

  private inTurn<T>(action: () => Promise<T>): Promise<T> {
    const result = this.queue.then(action);
    this.queue = result.catch(() => {});
    return result;
  }

  private async put(): Promise<void> {
    if (!this.dirty || this.newer) return;
    // The server may hold a save whose answer was lost. Repeating it is safe, and gives its revision.
    const files = this.sent ?? this.files;
    this.sent = files;
    this.backUp();
    try {
      const body = { files, revision: this.revision, keep: this.keepReplaced, owner: this.owner };
      const saved = await request("PUT {workspace}/draft", { workspace: this.path, body });
      this.revision = saved.revision;
      this.acknowledged = files;
      if (body.keep && files === this.files) this.keepReplaced = false;
      if (saved.kept) this.reportKept(body.keep ? "choice" : "typing");
    } catch (error) {
      return this.refused(error, files);
    }
    this.sent = undefined;
    if (sameFiles(files, this.files)) return this.settle();
    this.backUp();
    if (!this.timer) return this.put();
  }

  private reportKept(why: KeptBy): void {
    if (this.changing) this.changing.kept = true;
    else this.listener.kept(why);
  }

  private refused(error: unknown, files: Files): void {
    if (!(error instanceof RequestError)) throw error;
    if (error.status >= 400 && error.status < 500) this.sent = undefined;
    if (error.status === 409) {
      this.newer = newerDraft(error);
      this.owner = undefined;
      // The server has put the refused text in the history, so a reload may show the newer work.
      if (sameFiles(files, this.files)) remember(this.key, undefined);
      this.listener.status({ kind: "conflict" });
      return;
    }
    this.listener.status({ kind: "failed", error, kept: this.backedUp });
    // Text that is itself refused can do better only once it is edited.
    if (error.status !== 400 && error.status !== 413) this.saveIn(retryPause);
    throw error;
  }

  /** Has the server keep files in the history, by saving them at a revision that is never current. */
  private async setAside(files: Files): Promise<Saved> {
    try {
      const body = { files, revision: Number.MAX_SAFE_INTEGER };
      return await request("PUT {workspace}/draft", { workspace: this.path, body });
    } catch (error) {
      if (refusedWith(409, error)) return newerDraft(error);
      throw error;
    }
  }

  // Text typed meanwhile stays. Its save is then stale, which gives the learner the choice.
  private adopt(saved: Saved): void {
    if (!this.dirty && saved.revision !== this.revision) this.take(saved);
  }

  /** Takes what a command changed, around any text typed meanwhile in other files. */
  private merge(saved: Saved): void {
    const { files, acknowledged } = this;
    const changed = changedFiles(acknowledged, { ...saved.files, ...this.fixed });
    if (!this.dirty || changed.some((name) => !sameFile(files, acknowledged, name))) {
      this.adopt(saved);
      return;
    }
    this.revision = saved.revision;
    this.acknowledged = copyFiles(acknowledged, saved.files, changed);
    this.edit(copyFiles(files, saved.files, changed));
    this.listener.replaced();
  }

  private take({ files, revision }: Saved): void {
    this.files = { ...files, ...this.fixed };
    this.acknowledged = this.files;
    this.revision = revision;
    this.listener.replaced();
  }

  private backUp(): void {
    const backup: Backup = { files: this.files, revision: this.revision, sent: this.sent, at: Date.now() };
    this.backedUp = remember(this.key, backup);
  }

  private settle(): void {
    this.dirty = false;
    remember(this.key, undefined);
    this.listener.status({ kind: "saved" });
  }
}
