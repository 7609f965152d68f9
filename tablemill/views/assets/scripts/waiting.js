// A block of rows or a page's picture that has `data-waits` is filled when it comes near to sight: from its
// template, or from that address. Rows are taken out again, so that a table of any length stays quick.
import { all, element, numbersIn, parsed, tell } from "./dom.js";
import { ask } from "./requests.js";

const ROW_HEIGHT = 26.5; // pixels, until the rows have been seen
const NEAR = "600px";
const contents = new WeakMap(); // by element: the address that was asked for, and the promise of its answer
const watchers = new WeakMap(); // by scrolling box

export async function fill(part) {
  const address = part.dataset.waits;
  if (address === undefined) return part;
  if (contents.get(part)?.address !== address) contents.set(part, { address, nodes: contentOf(part) });
  const held = contents.get(part);
  const nodes = await held.nodes;
  if (contents.get(part) !== held) return fill(part);
  if (!nodes.at(-1).isConnected) {
    keepingPlace(part, () => part.replaceChildren(...nodes));
    tell("filled", part);
  }
  return part;
}

/** A part is seldom as tall as was guessed. What a person sees below it must not move for that. */
function keepingPlace(part, resize) {
  const box = part.closest(".pages, .tm-scroll");
  const [sight, before] = [box, part].map((each) => each?.getBoundingClientRect());
  resize();
  if (!box || before.top >= sight.top || before.bottom > sight.bottom + 1) return;
  box.scrollTop += part.getBoundingClientRect().bottom - before.bottom;
}

async function contentOf(part) {
  if (!part.dataset.waits) return [...part.querySelector("template").content.children];
  try {
    return [...parsed(await (await ask(part.dataset.waits)).text()).children];
  } catch ({ message }) {
    return [part.matches("tbody") ? spacer(part, message) : element("figcaption", message)];
  }
}

function spacer(block, text = "") {
  const [start, stop] = numbersIn(block.dataset.rows);
  const row = element("tr");
  row.append(Object.assign(element("td", text), { colSpan: block.closest("table").rows[0].cells.length }));
  row.style.height = `${block.rows.length > 1 ? block.offsetHeight : (stop - start) * ROW_HEIGHT}px`;
  return row;
}

function follow(entries) {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) fill(target);
    else if (target.rows?.length > 1 && !target.querySelector(".current")) target.replaceChildren(spacer(target));
  }
}

// A box's own watcher cannot tell whether the box is in sight, so it starts only when this one says so.
const boxWatcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    if (!watchers.has(target)) watchers.set(target, new IntersectionObserver(follow, { root: target, rootMargin: NEAR }));
    watchers.get(target).disconnect();
    for (const part of all("[data-waits]", target)) watchers.get(target).observe(part);
  }
});

/** To be called again whenever the page has changed. */
export function watchWaiting() {
  for (const block of all("tbody[data-waits]")) if (!block.rows.length) block.append(spacer(block));
  boxWatcher.disconnect();
  for (const box of all(".pages, .tm-scroll:has([data-waits])")) boxWatcher.observe(box);
}
