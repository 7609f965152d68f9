// The chosen cell, which the mouse and the keys move. Each move is told as the event "chosen".
import { ARROWS, all, numbersIn, on, tell } from "./dom.js";
import { CELL, cellAt, lastColumn, lastRow, placeOf } from "./cells.js";
import { describe } from "./detail.js";

const PAGE_ROWS = 15;
export let cursor = null; // the id of a card, a row and a column

export async function choose(place, { focus = true } = {}) {
  cursor = place;
  const cell = place && (await cellAt(place));
  if (cursor !== place) return null;
  for (const other of all(".current")) other.classList.remove("current");
  if (!cell) return null;
  cell.classList.add("current");
  if (focus) bringIntoSight(cell);
  describe(cell);
  tell("chosen", cell, focus);
  return cell;
}

function bringIntoSight(cell) {
  const box = cell.closest(".tm-scroll");
  cell.closest("details")?.setAttribute("open", "");
  box.focus({ preventScroll: true });
  box.style.setProperty("--head", `${cell.closest("thead") ? 0 : box.querySelector("thead").offsetHeight}px`);
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function movedBy({ key, shiftKey }, card) {
  const cell = card.querySelector(".current");
  const { id, row, column } = cursor;
  const [across, down] = ARROWS[key] ?? [0, { PageUp: -PAGE_ROWS, PageDown: PAGE_ROWS }[key]];
  const [firstOfBody] = numbersIn(card.querySelector("tbody").dataset.rows);
  if (key === "Home") return shiftKey ? { id, row, column: 0 } : { id, row: firstOfBody, column };
  if (key === "End") return shiftKey ? { id, row, column: lastColumn(card) } : { id, row: lastRow(card), column };
  if (down === undefined) return null;
  const start = cell ? placeOf(cell) : cursor;
  // A step leaves a spanning cell by its far side. The cell may be an earlier one, if keys outrun the rows.
  const step = (at, by, first, span, last) => {
    const within = first <= at && at < first + span;
    const from = !within || !by ? at : by > 0 ? first + span - 1 : first;
    return Math.max(Math.min(from + by, last), -1);
  };
  return {
    id,
    row: step(row, down, start.row, cell?.rowSpan ?? 1, lastRow(card)),
    column: step(column, across, start.column, cell?.colSpan ?? 1, lastColumn(card)),
  };
}

on("keydown", ".table .tm-scroll", (box, event) => {
  const card = box.closest(".table");
  if (event.key === "Escape") return choose(null);
  if (cursor?.id !== card.id) cursor = { id: card.id, row: 0, column: 0 };
  const place = !event.altKey && movedBy(event, card);
  if (!place) return;
  event.preventDefault();
  choose(place);
});
on("keyup", ".table .tm-scroll", (box, { key }) => {
  if (key === "Tab" && !box.querySelector(".current")) choose({ id: box.closest(".table").id, row: 0, column: 0 });
});
on("click", CELL, (cell) => choose(placeOf(cell)));
on("mouseover", CELL, describe);
on("mouseout", ".table", () => all(".current").forEach(describe));
on("click", "a[data-cell]", (link, event) => {
  const [row, column] = numbersIn(link.dataset.cell);
  event.preventDefault();
  document.querySelector(link.hash).scrollIntoView();
  choose({ id: link.hash.slice(1), row, column });
});
