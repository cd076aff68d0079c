// Text only ever enters the page as text nodes and attribute values: nothing here parses markup.

export const $ = (selector) => document.querySelector(selector);

/** `make("p.soft", {title: "x", onclick}, "text", child)`. What is false, null or undefined is left out. */
export function make(tagAndClasses, attributes = {}, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** A screen reader would read an unchanged text out again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const viewsOf = new WeakMap();

/**
 * Makes `parent` show `items`. `build(item)` gives `{element, update?}` once for each key, and an element
 * whose key stays is never replaced, so it keeps its focus, its selection and what was typed in it.
 */
export function showList(parent, items, keyOf, build) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const before = viewsOf.get(parent) ?? new Map();
  const views = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!views.has(key)) views.set(key, before.get(key) ?? build(item));
    views.get(key).update?.(item);
  }
  for (const [key, view] of before) if (!views.has(key)) view.element.remove();
  let next = parent.firstElementChild;
  for (const { element } of views.values()) {
    if (element === next) next = next.nextElementSibling;
    else parent.insertBefore(element, next);
  }
  viewsOf.set(parent, views);
  if (focused && focused !== document.activeElement) {
    const heir = focused.isConnected ? focused : parent.closest("section, dialog").querySelector("h2");
    heir.focus({ preventScroll: true });
  }
}

/** Fills a section's list, or shows its words for an empty one, or the fault of what it lists. */
export function showSection(section, items, keyOf, build, fault) {
  const empty = section.querySelector(".empty");
  empty.dataset.none ??= empty.textContent;
  showList(section.querySelector(".rows"), items, keyOf, build);
  setText(empty, fault || empty.dataset.none);
  empty.hidden = items.length > 0 && !fault;
}
