// Moving, adding and removing the cuts of one table, and drawing a table that was missed.
import { ARROWS, all, on, shape } from "./dom.js";
import { change, inTurn, send } from "./changes.js";
import { between, boxesOf, figureOf, pageOf, pointOf, pointOut, rectangle, reveal } from "./pages.js";
import { middleOfSight, pickPoint, stepOf } from "./picking.js";
import { ask, say } from "./requests.js";
import { fill } from "./waiting.js";

const PAUSE = 500; // milliseconds without an arrow key, after which a move is sent
const HELP = "Drag a cut, or Tab to it and press the arrow keys. Delete removes it.";
const cutsByHandle = new WeakMap();
let editing = null; // the id of the card whose cuts are shown, and its parts as the server gives them
let chosenCut = "";
let nudge = null; // a move by keys that is not yet sent

const line = ([x1, y1, x2, y2], attributes = {}) => shape("line", { x1, y1, x2, y2, ...attributes });
const middleOf = ([x1, y1, x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2];
const chosenHandle = () => document.querySelector(".handles .chosen");

function drawHandles(figure) {
  const handles = (editing?.parts ?? []).flatMap(({ page, lines }, part) => {
    if (figure !== figureOf(document.getElementById(editing.id), page)) return [];
    return ["column", "row"].flatMap((axis) =>
      lines[axis].map((ends, index) => {
        const name = `${axis} cut ${index} of part ${part + 1}`;
        const about = { class: `${axis} ${name === chosenCut ? "chosen" : ""}`, tabindex: 0, role: "button", "aria-label": name };
        const handle = shape("g", about, line(ends), line(ends, { class: "grip" }));
        cutsByHandle.set(handle, { part, axis, index, at: middleOf(ends) });
        return handle;
      }),
    );
  });
  const hadFocus = figure.querySelector(".handles :focus");
  figure.querySelector(".handles")?.replaceChildren(...handles);
  if (hadFocus) (chosenHandle() ?? handles[0])?.focus({ preventScroll: true });
}

/** Shows the cuts of the card with this id, or of none. */
async function edit(id) {
  const card = document.querySelector(`.tables > #${id ?? "none"}`);
  const parts = card && (await (await ask(`${card.dataset.address}/cuts`)).json()).parts;
  editing = card && { id, parts };
  all(".page:not(:empty)").forEach(drawHandles);
}

function sendCut(action, handle, [across, down] = [0, 0]) {
  const { at, ...cut } = cutsByHandle.get(handle);
  return change(editing.id, { cut: action, ...cut, at: [at[0] + across, at[1] + down] }).then((isDone) => {
    if (!isDone) handle.removeAttribute("transform");
  });
}

function slide(handle, [across, down]) {
  const by = handle.matches(".row") ? [0, down] : [across, 0];
  handle.setAttribute("transform", `translate(${by})`);
  return by;
}

function sendNudge() {
  clearTimeout(nudge?.timer);
  if (nudge) sendCut("move", nudge.handle, nudge.by);
  nudge = null;
}

async function finish() {
  const card = document.getElementById(editing.id);
  sendNudge();
  await inTurn(() => edit(null));
  card.querySelector("[name=cuts]")?.focus({ preventScroll: true });
}

on("filled", ".page", drawHandles);
on("changed", "body", (_, { detail: waits }) => editing && waits.push(edit(editing.id).catch(() => edit(null))));
on("click", "[name=done]", finish);
on("click", "[name=cuts]", (button) =>
  inTurn(async () => {
    const card = button.closest(".table");
    const current = card.querySelector(".current[data-box]");
    const [page] = current ? JSON.parse(current.dataset.box) : boxesOf(card)[0];
    const figure = await fill(figureOf(card, page));
    await edit(card.id);
    pointOut(null);
    reveal(figure.querySelector(".handles"));
    figure.querySelector(".handles g").focus({ preventScroll: true });
    say(HELP);
  }),
);

on("focusin", ".handles g", (handle) => {
  if (nudge?.handle !== handle) sendNudge();
  chosenHandle()?.classList.remove("chosen");
  handle.classList.add("chosen");
  chosenCut = handle.getAttribute("aria-label");
});

on("pointerdown", ".handles g", (handle, down) => {
  const svg = handle.closest("svg");
  const from = pointOf(svg, down);
  let by = [0, 0];
  down.preventDefault();
  handle.focus({ preventScroll: true });
  handle.setPointerCapture(down.pointerId);
  handle.onpointermove = (move) => (by = slide(handle, pointOf(svg, move).map((to, axis) => to - from[axis])));
  handle.onpointerup = () => {
    handle.onpointermove = handle.onpointerup = null;
    if (Math.hypot(...by) > 1) sendCut("move", handle, by);
  };
});

on("keydown", ".handles g", (handle, event) => {
  const { key } = event;
  if (ARROWS[key]) {
    clearTimeout(nudge?.timer);
    const by = slide(handle, stepOf(event).map((step, axis) => step + (nudge?.by[axis] ?? 0)));
    nudge = Math.hypot(...by) ? { handle, by, timer: setTimeout(sendNudge, PAUSE) } : null;
  } else if (key === "Enter") sendNudge();
  else if (key === "Escape") finish();
  else if (key === "Delete" || key === "Backspace") sendCut("remove", handle);
  else if (key === "r" || key === "c") addCut(key === "r" ? "row" : "column");
  else return;
  event.preventDefault();
});

on("click", "[name=remove]", () => (chosenHandle() ? sendCut("remove", chosenHandle()) : say("click the cut first")));
on("click", "[name=add]", (button) => addCut(button.value));

/** The new cut starts at the chosen one. */
async function addCut(axis) {
  const handle = chosenHandle() ?? document.querySelector(".handles g");
  const { part, at } = cutsByHandle.get(handle);
  const [x1, y1, x2, y2] = editing.parts[part].lines[axis][0];
  const draw = ([x, y]) => line(axis === "row" ? [x1, y, x2, y] : [x, y1, x, y2]);
  const picked = await pickPoint({ svg: handle.closest("svg"), at }, `Click where the ${axis} cut goes`, draw);
  if (picked) await change(editing.id, { cut: "add", axis, page: pageOf(picked.svg), at: picked.at });
  chosenHandle()?.focus({ preventScroll: true });
}

async function drawTable(svg, area) {
  const { address } = svg.closest(".viewer").querySelector("[name=draw]").dataset;
  const [page, [x, y]] = [pageOf(svg), middleOf(area)];
  const isDone = await inTurn(() => send("POST", address, { page, area }));
  const holds = ([own, left, top, right, bottom]) => own === page && left < x && x < right && top < y && y < bottom;
  const card = isDone && all(".tables > .table", svg.closest("section")).find((each) => boxesOf(each).some(holds));
  pointOut(null);
  if (card) card.querySelector(".tm-scroll").focus();
}

on("dragged", ".page svg", (svg, { detail: area }) => (editing ? pointOut(null) : drawTable(svg, area)));
on("click", "[name=draw]", async (button) => {
  const start = await middleOfSight(button.closest(".viewer").querySelector(".pages"));
  const first = start && (await pickPoint(start, "Click one corner of the table", (at) => rectangle([...at, ...at], 3)));
  const second = first && (await pickPoint(first, "Click the opposite corner", (at) => rectangle(between(first.at, at), 1), true));
  if (second) drawTable(first.svg, between(first.at, second.at));
});
