// A document's text reaches the page through textContent, or in markup that the server has escaped.

export function element(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const parsed = (html) => Object.assign(element("template"), { innerHTML: html }).content;
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const numbersIn = (text) => text.split(" ").map(Number);
export const tell = (type, target, detail) => target.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));

/** Handles an event for every element that fits the selector, also those that come later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

/** The way that an arrow key points, as [x, y]. */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

on("click", "body", (_, { target }) => {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(target) && !target.closest("a");
});
on("keydown", ".menu[open]", (menu, { key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
