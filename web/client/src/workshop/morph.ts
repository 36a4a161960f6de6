/** Makes old look like fresh, touching only what differs, so that focus, selection and scrolling survive. */
export function morph(old: Node, fresh: Node): void {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  morphChildren(old, fresh);
}

const idOf = (node: Node) => (node instanceof Element ? node.id : "");

// A child with an id is only ever matched by it, so a button cannot turn into another learner's.
function morphChildren(old: Element, fresh: Element): void {
  removeUnwantedIds(old, fresh);
  const byId = new Map([...old.children].map((child) => [child.id, child]));

  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const id = idOf(child);
    if (id) next = removeUntil(next, (node) => node instanceof Element);
    const match = id ? byId.get(id) : matchByPlace(next, child);
    if (match) morph(match, child);
    if (match && match === next) next = match.nextSibling;
    else old.insertBefore(match ?? child, next);
  }
  removeUntil(next, () => false);
}

function removeUnwantedIds(old: Element, fresh: Element): void {
  const wanted = new Set([...fresh.children].map(idOf));
  for (const child of [...old.children]) {
    if (child.id && !wanted.has(child.id)) child.remove();
  }
}

function matchByPlace(old: ChildNode | null, fresh: Node): ChildNode | undefined {
  return old?.nodeName === fresh.nodeName && !idOf(old) ? old : undefined;
}

/** Removes first and its later siblings, up to one that stays, and returns that one. */
function removeUntil(first: ChildNode | null, stays: (node: Node) => boolean): ChildNode | null {
  let node = first;
  while (node && !stays(node)) {
    const spare = node;
    node = node.nextSibling;
    spare.remove();
  }
  return node;
}
