// A document's pages: the outlines of its tables, and the way from a cell to its place and back.
// A box is [page, left, top, right, bottom] in points. A drag over a page is told as the event "dragged".
import { all, on, shape, tell } from "./dom.js";
import { blocksOf, placeOf } from "./cells.js";
import { choose } from "./cursor.js";
import { fill } from "./waiting.js";

const SHORTEST_DRAG = 6; // points; anything less is a click
const REACH = 12; // points from a click, within which a cell is taken to be meant
const ZOOMS = [1, 1.6, 2.5];

export const pageOf = (node) => Number(node.closest(".page").dataset.page);
export const figureOf = (node, page) => node.closest("section").querySelector(`.page[data-page="${page}"]`);
export const boxesOf = (node) => JSON.parse(node.dataset.boxes);

export function pointOf(svg, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [x, y];
}

export function rectangle([left, top, right, bottom], margin = 0, attributes = {}) {
  const size = { width: right - left + 2 * margin, height: bottom - top + 2 * margin };
  return shape("rect", { x: left - margin, y: top - margin, ...size, ...attributes });
}

export const between = ([x, y], [toX, toY]) => [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];

/** Shows these shapes on a page, in place of those that were shown before on any. */
export function pointOut(svg, ...shapes) {
  for (const layer of all(".pointer:not(:empty)")) layer.replaceChildren();
  svg?.querySelector(".pointer").append(...shapes);
}

/** Scrolls the pages alone, and only if the shape is out of their sight. */
export function reveal(target) {
  const pages = target.closest(".pages");
  const [inner, outer] = [target, pages].map((each) => each.getBoundingClientRect());
  const move = (start, end) => {
    const bottom = start === "top" ? Math.min(outer[end], document.getElementById("detail").offsetTop) : outer[end];
    const room = Math.max(bottom - outer[start], 120) - (inner[end] - inner[start]);
    return inner[start] >= outer[start] && inner[end] <= bottom ? 0 : inner[start] - outer[start] - Math.max(room / 2, 30);
  };
  pages.scrollBy(move("left", "right"), move("top", "bottom"));
}

export function outline(figure) {
  const here = ([page]) => page === pageOf(figure);
  const shapes = all(".table", figure.closest("section")).flatMap((card) => {
    const kind = card.closest(".rejected") ? "refused" : card.matches(".doubted") ? "doubted" : "";
    const number = card.querySelector(".number").textContent;
    const own = boxesOf(card).filter(here);
    const doubts = own.length && kind === "doubted" ? all("[data-doubt][data-box]", card).map((cell) => JSON.parse(cell.dataset.box)) : [];
    return [
      ...own.map(([, ...box]) => {
        const label = shape("text", { x: box[0] - 7, y: box[1] + 6 }, number);
        return shape("g", { class: kind, "data-card": card.id }, rectangle(box, 3), label);
      }),
      ...doubts.filter(here).map(([, ...box]) => rectangle(box, 1, { class: "doubt" })),
    ];
  });
  figure.querySelector(".regions")?.replaceChildren(...shapes);
}

export async function revealTable(card) {
  const [page] = boxesOf(card)[0] ?? [];
  const figure = page && figureOf(card, page);
  const drawn = figure && (await fill(figure)).querySelector(`[data-card="${card.id}"]`);
  if (drawn) reveal(drawn);
}

async function chooseAt(figure, [x, y]) {
  const distance = ([page, left, top, right, bottom]) =>
    page === pageOf(figure) ? Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0)) : Infinity;
  const blocks = blocksOf(figure.closest("section")).filter((block) => boxesOf(block).some((box) => distance(box) < REACH));
  const cells = (await Promise.all(blocks.map(fill))).flatMap((block) => all("[data-box]", block));
  const [nearest] = cells.map((cell) => [distance(JSON.parse(cell.dataset.box)), cell]).sort(([a], [b]) => a - b);
  if (nearest) choose(placeOf(nearest[1]));
}

on("filled", "section", (section, { target }) => (target.matches(".page") ? [target] : all(".page", section)).forEach(outline));

on("chosen", "td[data-box]", async (cell, { detail: isAsked }) => {
  const [page, ...box] = JSON.parse(cell.dataset.box);
  const figure = figureOf(cell, page);
  const svg = figure && (await fill(figure)).querySelector("svg");
  const mark = rectangle(box, 2);
  if (!cell.matches(".current")) return;
  pointOut(svg, mark);
  if (svg && isAsked) reveal(mark);
});

on("pointerdown", ".pages:not(.picking) svg", (svg, down) => {
  if (down.button || down.target.closest(".handles")) return;
  const from = pointOf(svg, down);
  let area = null;
  svg.setPointerCapture(down.pointerId);
  svg.onpointermove = (move) => {
    const [left, top, right, bottom] = between(from, pointOf(svg, move));
    area = Math.min(right - left, bottom - top) < SHORTEST_DRAG ? null : [left, top, right, bottom];
    if (area) pointOut(svg, rectangle(area));
  };
  svg.onpointerup = svg.onpointercancel = ({ type }) => {
    svg.onpointermove = svg.onpointerup = svg.onpointercancel = null;
    if (type === "pointerup") area ? tell("dragged", svg, area) : chooseAt(svg.closest(".page"), from);
  };
});

function showMargins(svg) {
  svg.setAttribute("viewBox", svg.closest(".pages").style.getPropertyValue("--zoom") > 1 ? svg.dataset.whole : svg.dataset.cropped);
}

on("filled", ".page", (figure) => all("svg", figure).forEach(showMargins));
on("click", ".zoom", (button) => {
  const pages = button.closest(".viewer").querySelector(".pages");
  const share = pages.scrollTop / pages.scrollHeight;
  const zoom = Number(pages.style.getPropertyValue("--zoom") || 1);
  pages.style.setProperty("--zoom", ZOOMS[(ZOOMS.indexOf(zoom) + 1) % ZOOMS.length]);
  all("svg", pages).forEach(showMargins);
  pages.scrollTop = share * pages.scrollHeight;
  all(".pointer *, .chosen", pages).forEach(reveal);
});

/** The pages follow the tables, unless a person is at work on one that is in sight. */
export function followTables() {
  const inSight = (node) => {
    const { top, bottom } = node.getBoundingClientRect();
    return bottom > innerHeight / 4 && top < innerHeight;
  };
  const cards = all(".viewer + .tables > .table").filter(inSight);
  const isAtWork = document.querySelector(".handles g, .picking") || cards.some((card) => card.querySelector(".current"));
  if (cards.length && !isAtWork) revealTable(cards[0]);
}

document.addEventListener("scrollend", followTables);
