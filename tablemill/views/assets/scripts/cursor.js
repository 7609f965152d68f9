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

/** After the cursor, or else from the top. */
function nextDoubt(card) {
  const places = JSON.parse(card.dataset.doubted).map(([row, column]) => ({ id: card.id, row, column }));
  const isLater = ({ id, row, column }) => id === cursor?.id && (row - cursor.row || column - cursor.column) > 0;
  return places.find(isLater) ?? places[0] ?? { id: card.id, row: 0, column: 0 };
}

function movedBy({ key, shiftKey }, card) {
  const cell = card.querySelector(".current");
  const { id, row, column } = cursor;
  const [across, down] = ARROWS[key] ?? [0, { PageUp: -PAGE_ROWS, PageDown: PAGE_ROWS }[key]];
  const [firstOfBody] = numbersIn(card.querySelector("tbody").dataset.rows);
  if (key === "n" && card.dataset.doubted !== "[]") return nextDoubt(card);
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
  const place = !(event.altKey || event.ctrlKey || event.metaKey) && movedBy(event, card);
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
on("click", "[name=next-doubt]", (button) => choose(nextDoubt(button.closest(".table"))));
on("click", "#to-check a[href^='#table']", (link, event) => {
  const card = document.querySelector(link.hash);
  event.preventDefault();
  cursor = null;
  card.scrollIntoView();
  choose(nextDoubt(card));
});
