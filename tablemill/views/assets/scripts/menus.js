// The menus of a row, a column and a cell, which a click or Enter opens.
import { ARROWS, all, on } from "./dom.js";
import { CELL, cellAt, placeOf, textOf } from "./cells.js";
import { change } from "./changes.js";
import { choose, cursor } from "./cursor.js";
import { boxesOf } from "./pages.js";
import { say } from "./requests.js";

const [rowMenu, columnMenu, cellMenu] = ["row", "column", "cell"].map((name) => document.getElementById(`${name}-menu`));
const inputs = { name: cellMenu.elements.name, text: cellMenu.elements.text };
let subject = null; // the place of the cell whose menu is open
let isInDoubt = false;

function showMenu(menu, cell) {
  subject = placeOf(cell);
  menu.classList.toggle("paged", boxesOf(cell.closest(".table")).length > 0);
  menu.showPopover();
  const box = cell.getBoundingClientRect();
  const below = box.bottom + menu.offsetHeight + 4 < innerHeight;
  menu.style.top = `${below ? box.bottom + 2 : Math.max(box.top - menu.offsetHeight - 2, 0)}px`;
  menu.style.left = `${Math.max(Math.min(box.left, innerWidth - menu.offsetWidth - 8), 0)}px`;
  menu.querySelector("button").focus();
}

/** `field` is the one to type in first, if the cell has it. */
function openMenu(cell, field = "name") {
  if (!cell || cell.closest(".rejected") || cell.matches("th:empty")) return;
  if (cell.matches("th")) return showMenu(cell.cellIndex ? columnMenu : rowMenu, cell);
  const isLabel = "name" in cell.dataset;
  const hasPage = boxesOf(cell.closest(".table")).length > 0;
  if (!isLabel && !hasPage) return say("text can be edited only in a table of a PDF or a scan");
  cellMenu.hidePopover();
  isInDoubt = "doubt" in cell.dataset;
  for (const [name, text] of Object.entries({ name: cell.dataset.name ?? "", text: textOf(cell) })) {
    inputs[name].value = inputs[name].defaultValue = text;
  }
  inputs.name.closest("label").hidden = !isLabel;
  cellMenu.querySelector("b").textContent = textOf(cell).slice(0, 40);
  cellMenu.querySelector("[value=none]").hidden = cell.colSpan * cell.rowSpan === 1;
  showMenu(cellMenu, cell);
  const input = isLabel && (field === "name" || !hasPage) ? inputs.name : inputs.text;
  input.focus();
  input.select();
}

/** What was typed is kept however the menu is left, but by Escape. A name belongs to the text, so that is first. */
function keepTyped() {
  for (const input of [inputs.text, inputs.name].filter((each) => each.value !== each.defaultValue)) {
    input.defaultValue = input.value;
    change(subject.id, { row: subject.row, column: subject.column, [input.name]: input.value });
  }
}

function closeMenu(menu) {
  menu.hidePopover();
  document.getElementById(subject.id).querySelector(".tm-scroll").focus({ preventScroll: true });
}

// The next label opens at once, without waiting for the server, so that nothing typed is lost.
async function nameNext() {
  const cell = await cellAt(subject);
  const labels = all("td[data-name]", cell.closest("table"));
  const next = labels[labels.indexOf(cell) + 1];
  const inHead = (label) => label.matches(".column_label, .corner");
  if (next && inHead(next) === inHead(cell)) openMenu(await choose(placeOf(next)));
}

cellMenu.addEventListener("beforetoggle", ({ newState }) => newState === "closed" && keepTyped());
cellMenu.addEventListener("focusout", ({ relatedTarget }) => !cellMenu.contains(relatedTarget) && keepTyped());

on("keydown", ".popup[popover]", (menu, event) => {
  const { key, target } = event;
  const items = all("input, button", menu).filter((item) => item.offsetParent);
  if (key === "Escape") {
    cellMenu.reset();
    closeMenu(menu);
  } else if (key === "Enter" && target.matches("input")) {
    if (target === inputs.text && isInDoubt) target.defaultValue = ""; // so that an unchanged text is confirmed
    closeMenu(menu);
    if (target === inputs.name) nameNext();
  } else if (ARROWS[key]?.[1]) {
    items.at((items.indexOf(target) + ARROWS[key][1]) % items.length).focus();
  } else return;
  event.preventDefault();
});

on("click", ".popup[popover] button", (button) => {
  const { id, row, column } = subject;
  const menu = button.closest(".popup");
  closeMenu(menu);
  if (menu === columnMenu) change(id, { stub: column + Number(button.value) });
  else if (menu === cellMenu) change(id, { row, column, span: button.value });
  else change(id, button.name === "part" ? { part_at: row } : { row, role: button.value });
});

on("click", ".table :is(th, td[data-name])", async (cell) => openMenu(await choose(placeOf(cell))));
on("dblclick", CELL, async (cell) => cell.matches("td") && openMenu(await choose(placeOf(cell)), "text"));
on("keydown", ".table .tm-scroll", async (_, event) => {
  if (!["Enter", "F2"].includes(event.key) || !cursor) return;
  event.preventDefault();
  openMenu(await choose(cursor), event.key === "F2" ? "text" : "name");
});
