// The server makes each change and draws what it alters, so no rule about tables lives in these scripts.
// The page is mended to match, and not replaced, so that focus, scrolling and half-typed text stay.
import { all, parsed, tell } from "./dom.js";
import { choose, cursor } from "./cursor.js";
import { outline } from "./pages.js";
import { ask, say } from "./requests.js";
import { watchWaiting } from "./waiting.js";

const KEPT = ["open", "style"]; // attributes that belong to the person or to these scripts
let queue = Promise.resolve();

/** Runs a task after those before it, and shows why it failed. Gives whether it succeeded. */
export function inTurn(task, output) {
  queue = queue.then(async () => {
    document.body.ariaBusy = true;
    say("", output);
    try {
      await task();
      return true;
    } catch ({ message }) {
      say(message, output, true);
      return false;
    } finally {
      document.body.ariaBusy = false;
    }
  });
  return queue;
}

export async function send(method, address, body) {
  const isForm = body instanceof FormData;
  const options = isForm ? { body } : { body: JSON.stringify(body ?? {}), headers: { "Content-Type": "application/json" } };
  await show(await (await ask(address, { method, ...options })).text());
}

/** One change to the table of the card with this id. */
export function change(id, what) {
  return inTurn(() => send("PATCH", document.getElementById(id).dataset.address, what));
}

export async function show(html) {
  for (const fresh of [...parsed(html).children]) mend(document.getElementById(fresh.id), fresh);
  watchWaiting();
  all(".page:not(:empty)").forEach(outline);
  await choose(cursor, { focus: false });
  const waits = [];
  tell("changed", document.body, waits);
  await Promise.all(waits);
}

function mend(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  if (old.matches("input") && old.defaultValue !== fresh.defaultValue && old !== document.activeElement) old.value = fresh.value;
  const isResized = old.dataset.rows !== fresh.dataset.rows;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value !== null && value !== old.getAttribute(name)) old.setAttribute(name, value);
    if (value === null && (old.matches("td") || !KEPT.includes(name))) old.removeAttribute(name);
  }
  if (old.matches("output") || (old.matches("[data-waits]") && !isResized)) return;
  mendChildren(old, [...fresh.childNodes]);
}

/** A child with an id is matched by that, and any other by its place. */
function mendChildren(parent, children) {
  const ids = new Set(children.map((child) => child.id));
  for (const old of [...parent.children]) if (old.id && !ids.has(old.id)) old.remove();
  const byId = new Map([...parent.children].map((old) => [old.id, old]));
  children.forEach((fresh, place) => {
    const here = parent.childNodes[place] ?? null;
    const old = fresh.id ? byId.get(fresh.id) : !here?.id && here;
    if (old !== here || !old) parent.insertBefore(old || fresh, here);
    if (old) mend(old, fresh);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}
