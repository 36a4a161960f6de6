// The bar that a workshop's learner has on every page: the timer, announcements, notes and their hand.
import "../styles/room.css";
import type { RoomState } from "../generated/api";
import { ask } from "../lib/dialog";
import { button, type Child, fill, find, h, toast } from "../lib/dom";
import { messageOf, refusedWith, request } from "../lib/http";
import { recall, remember } from "../lib/storage";
import { drawTimers, startTimers } from "../workshop/countdown";
import { poll } from "../workshop/poll";

const exercise = location.pathname.match(/^\/exercises\/([^/]+)/)?.[1] ?? "";
const who = h("a", { href: "/me", class: "room-name", dir: "auto" });
const timerLabel = h("bdi");
const clock = h("time", { role: "timer" });
const timer = h("span", { class: "room-timer", hidden: true }, timerLabel, " ", clock);
const hand = button("Raise hand", () => act(toggleHand), { id: "hand", class: "button small" });
const messages = h("div", { class: "room-messages", role: "log", "aria-label": "Messages" });

let room: RoomState | undefined;
let releasedBefore: string[] | undefined;
// Fetched in advance, since it is needed just when the server has gone.
let recoveryCode = "";
let misses = 0;

async function toggleHand(): Promise<void> {
  if (room?.hand) return request("DELETE /room/hand", {});
  const question = h("input", { id: "hand-message", maxlength: 2000, dir: "auto" });
  const field = h("label", { class: "field" }, "What is it about? You can leave this empty.", question);
  const confirmed = await ask("Ask for help", field, "Raise my hand");
  if (confirmed) await request("PUT /room/hand", { body: { exercise, message: question.value } });
}

async function act(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    toast(messageOf(error));
  }
  await refresh();
}

interface Message {
  key: string;
  tone: string;
  body: Child;
  dismiss?: () => unknown;
}

/** Adds and removes messages by key, so that a screen reader reads each once. */
function show(current: Message[]): void {
  const shown = new Map([...messages.children].map((element) => [element.getAttribute("data-key"), element]));
  for (const { key, tone, body, dismiss } of current) {
    const alreadyShown = shown.delete(key);
    if (alreadyShown) continue;
    const close = dismiss && button("Dismiss", () => act(dismiss), { class: "button small quiet" });
    messages.append(h("div", { class: `notice ${tone}`, "data-key": key }, h("p", {}, body), close));
  }
  for (const element of shown.values()) element.remove();
}

function messagesOf({ archived, announcement, notes, released }: RoomState): Message[] {
  const said = (label: string, text: string) => [h("strong", {}, label), " ", h("bdi", {}, text)];
  const all: Message[] = notes.map(({ id, text }) => ({
    key: `note ${id}`,
    tone: "good",
    body: said("Note to you:", text),
    dismiss: () => request("POST /room/notes/:n/read", { n: id }),
  }));
  if (!announcement) remember("announcement", undefined);
  else if (announcement !== recall("announcement")) {
    const dismiss = () => remember("announcement", announcement);
    all.push({ key: `all ${announcement}`, tone: "", body: said("Announcement:", announcement), dismiss });
  }
  const [fresh, ...more] = released.filter((id) => !releasedBefore?.includes(id));
  if (fresh) {
    const link = h("a", { href: more.length ? "/" : `/lessons/${fresh}` }, more.length ? "See them" : "Open it");
    const body = [more.length ? "More lessons are released. " : "The next lesson is released. ", link];
    const dismiss = () => {
      releasedBefore = released;
    };
    all.push({ key: `released ${released}`, tone: "", body, dismiss });
  }
  if (archived) all.push({ key: "archived", tone: "warn", body: "This room is archived: nothing more can be saved." });
  return all;
}

function lostMessage(error: unknown): Message {
  if (refusedWith(401, error)) {
    return { key: "out", tone: "bad", body: ["You are signed out. ", h("a", { href: "/join" }, "Join again")] };
  }
  const body = [
    "The server cannot be reached. Keep this tab open and it will reconnect. If the address on the projector has changed, ",
    "copy any unsaved text, go there, and enter your recovery code",
    recoveryCode ? [": ", h("code", {}, recoveryCode)] : ".",
  ];
  return { key: "lost", tone: "bad", body };
}

async function refresh(): Promise<void> {
  try {
    const first = !room || misses > 0;
    room = await request("GET /room", { query: { exercise } });
    if (first) {
      const recovery = await request("GET /room/recovery", {});
      recoveryCode = recovery.recovery_code;
    }
    misses = 0;
    draw(room);
  } catch (error) {
    misses += 1;
    // One lost request is ordinary on a crowded network.
    if (misses > 1) show([lostMessage(error)]);
  }
}

function draw(now: RoomState): void {
  releasedBefore ??= now.released;
  who.textContent = `${now.name} · ${now.room}`;
  hand.textContent = now.hand ? "Hand is up: lower it" : "Raise hand";
  hand.classList.toggle("primary", now.hand);
  hand.hidden = now.archived;
  timer.hidden = !now.timer;
  timerLabel.textContent = now.timer?.label ?? "";
  clock.dataset.remaining = String(now.timer?.remaining_ms ?? 0);
  drawTimers();
  show(messagesOf(now));
}

who.textContent = "Your place in the room";
fill(find("#room"), h("div", { class: "room-bar" }, who, timer, hand), messages);
startTimers();
void poll(3000, refresh);
