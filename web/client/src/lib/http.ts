import { toast } from "./dom";

/** A request that got no answer (status 0) or was refused. The message is fit to show. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly body?: unknown,
  ) {
    super(message);
  }
}

// A request into a network that has gone away would otherwise wait for minutes.
const patience = 30_000;

async function exchange(method: string, path: string, body: unknown): Promise<[Response, Blob]> {
  try {
    const response = await fetch(`/api/v1${path}`, {
      method,
      headers: { "Content-Type": "application/json" },
      body: body === undefined || body instanceof Blob ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(patience),
    });
    return [response, await response.blob()];
  } catch {
    throw new RequestError("The server cannot be reached.", 0);
  }
}

async function parse(content: Blob) {
  return content.type.includes("json") && content.size > 0 ? JSON.parse(await content.text()) : undefined;
}

/** Calls the API for a file. The path is relative to /api/v1. */
export async function requestFile(method: string, path: string, body?: unknown): Promise<Blob> {
  const [{ ok, status }, content] = await exchange(method, path, body);
  if (ok) return content;
  const answer = await parse(content);
  throw new RequestError(answer?.error ?? `The server answered ${status}.`, status, answer);
}

/** Calls the API for JSON. */
export async function request<T>(method: string, path: string, body?: unknown): Promise<T> {
  return parse(await requestFile(method, path, body));
}

export function refusedWith(status: number, error: unknown): error is RequestError {
  return error instanceof RequestError && error.status === status;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Wraps an action so that a failure is shown to the learner, and so that it does not start again while it runs. */
export function attempt(action: () => Promise<unknown>): () => Promise<void> {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    try {
      await action();
    } catch (error) {
      toast(messageOf(error));
    }
    running = false;
  };
}
