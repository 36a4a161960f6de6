import type { Failure } from "../generated/failure";
import type { Routes } from "../generated/routes";
import { toast } from "./dom";

/** A request that got no answer (status 0) or was refused. The message is fit to show. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly body?: Failure,
  ) {
    super(message);
  }
}

type Route = keyof Routes;
type FileRoute = { [R in Route]: Routes[R]["reply"] extends Blob ? R : never }[Route];

/** The parameters of a route's path, its body, and any query. */
type Input<R extends Route> = Routes[R]["takes"] & { query?: Record<string, string> };

// A request into a network that has gone away would otherwise wait for minutes.
const timeout = 30_000;

function addressOf(pattern: string, input: Input<Route>): string {
  const parameters: Record<string, unknown> = input;
  const path = pattern
    .replace(/:(\w+)/g, (_, name) => encodeURIComponent(String(parameters[name])))
    .replace("{workspace}", () => String(parameters.workspace));
  const query = input.query ? `?${new URLSearchParams(input.query)}` : "";
  return `/api/v1${path}${query}`;
}

async function exchange(route: Route, input: Input<Route>): Promise<[Response, Blob]> {
  const [method, pattern = ""] = route.split(" ");
  const { body } = input;
  try {
    const response = await fetch(addressOf(pattern, input), {
      method,
      headers: { "Content-Type": "application/json" },
      body: body === undefined || body instanceof Blob ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(timeout),
    });
    return [response, await response.blob()];
  } catch {
    throw new RequestError("The server cannot be reached.", 0);
  }
}

async function parse(content: Blob) {
  const isJSON = content.type.includes("json") && content.size > 0;
  return isJSON ? JSON.parse(await content.text()) : undefined;
}

async function send(route: Route, input: Input<Route>): Promise<Blob> {
  const [{ ok, status }, content] = await exchange(route, input);
  if (ok) return content;
  const failure: Failure | undefined = await parse(content);
  throw new RequestError(failure?.error ?? `The server answered ${status}.`, status, failure);
}

/** Calls the API for JSON. The route decides the types of the input and of the reply. */
export async function request<R extends Exclude<Route, FileRoute>>(
  route: R,
  input: Input<R>,
): Promise<Routes[R]["reply"]> {
  return parse(await send(route, input));
}

/** Calls the API for a file. */
export function requestFile<R extends FileRoute>(route: R, input: Input<R>): Promise<Blob> {
  return send(route, input);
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
