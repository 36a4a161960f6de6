// Builds elements from data. Strings always become text, never markup.

import type { WorkspaceData } from "../generated/learn";

export type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | EventListener>;

function build<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, children);
}

function nodes(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === false || child === null || child === undefined) return [];
  return [typeof child === "number" ? String(child) : child];
}

/** Replaces an element's children. */
export function fill<E extends Element>(element: E, ...children: Child[]): E {
  const fragment = document.createDocumentFragment();
  // One by one, since a call takes only so many arguments.
  for (const node of nodes(children)) fragment.append(node);
  element.replaceChildren(fragment);
  return element;
}

/** Makes an HTML element. An attribute such as `onclick` takes a listener. */
export function h<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]) {
  return build(document.createElement(tag), attributes, children);
}

export function svg<K extends keyof SVGElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label: Child, onclick: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
  return h("button", { type: "button", class: "button", onclick, ...attributes }, label);
}

/** Finds an element that the page's template is known to hold. */
export function find<E extends HTMLElement = HTMLElement>(selector: string, within: ParentNode = document): E {
  const element = within.querySelector<E>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

/** Reads what the template put in `<script type="application/json" id="page-data">`. */
export function pageData(): WorkspaceData {
  return JSON.parse(find("#page-data").textContent ?? "");
}

/** Shows a passing message, which a screen reader also reads. One with a button gives way only to another. */
export function toast(...message: Child[]): void {
  const close = button("×", () => note.remove(), { class: "icon-button", "aria-label": "Dismiss" });
  const note: HTMLElement = h("div", { class: "toast" }, h("span", {}, message), close);
  const hasButton = (element: Element) => element.querySelector(".button") !== null;
  const host = find("#toasts");
  for (const earlier of [...host.children]) {
    if (hasButton(note) || !hasButton(earlier)) earlier.remove();
  }
  host.append(note);
  setTimeout(() => note.remove(), hasButton(note) ? 30_000 : 10_000);
}

export function onClick(selector: string, action: () => unknown): void {
  document.querySelector(selector)?.addEventListener("click", action);
}

/** Shows markup that the server rendered from the course's own Markdown. Never give it a learner's text. */
export function fillWithCourseHTML<E extends Element>(element: E, html: string): E {
  element.innerHTML = html;
  return element;
}

/** Turns `backticks` in plain text into code. */
export function withCode(text: string): Child {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}
