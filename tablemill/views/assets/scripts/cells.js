// Finding the cells of a table. Row -1 holds the columns' letters, and column -1 the rows' numbers.
import { all, numbersIn } from "./dom.js";
import { fill } from "./waiting.js";

export const CELL = ".table [data-at]";
export const rowOf = (cell) => Number(cell.parentElement.dataset.row);
export const columnOf = (cell) => parseInt(cell.dataset.at);
export const textOf = (cell) => cell.firstChild?.textContent ?? "";
export const placeOf = (cell) => ({ id: cell.closest(".table").id, row: rowOf(cell), column: columnOf(cell) });
export const blocksOf = (card) => all("[data-rows]", card);
export const covers = (cell, column) => columnOf(cell) <= column && column < columnOf(cell) + cell.colSpan;
export const lastRow = (card) => numbersIn(blocksOf(card).at(-1).dataset.rows)[1] - 1;
export const lastColumn = (card) => card.querySelector("tr").cells.length - 2;

/** The cell that covers a place, or the nearest place that the table has. */
export async function cellAt({ id, row, column }) {
  const card = document.getElementById(id);
  if (!card) return null;
  row = Math.max(Math.min(row, lastRow(card)), -1);
  column = Math.max(Math.min(column, lastColumn(card)), -1);
  const block = await fill(blocksOf(card).find((block) => row < numbersIn(block.dataset.rows)[1]));
  return all("[data-at]", block).findLast((cell) => rowOf(cell) <= row && covers(cell, column));
}

/** A cell's row path and column path. Each label is a pair of its text and its canonical name. */
export function pathsOf(cell) {
  const [, ...numbers] = numbersIn(cell.dataset.at);
  if (!numbers.length) return [[], []];
  const { labels, paths } = JSON.parse(cell.closest("[data-rows]").querySelector("[data-paths]").dataset.paths);
  return numbers.map((number) => paths[number].map((label) => labels[label]));
}
