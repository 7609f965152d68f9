// The bar at the foot, which says all that is known of one cell, and the outlines of that cell's labels.
import { all, element } from "./dom.js";
import { columnOf, covers, pathsOf, rowOf, textOf } from "./cells.js";

const MEANINGS = ["doubt", "value", "unit", "number", "date", "period", "total", "address", "link"];

/** The nearest cell with each text of a path, in the cell's own row or above it. */
function governing(cell, path, selector, fits = () => true) {
  const wanted = new Set(path.map(([text]) => text));
  const above = all(selector, cell.closest("table")).filter((other) => rowOf(other) <= rowOf(cell));
  return above.reverse().filter((other) => fits(other) && wanted.delete(textOf(other)));
}

function field(name, labels, tint = "note") {
  const box = element("div");
  box.append(element("small", name));
  labels.forEach(([text, canonical], level) => {
    const label = element("span", text);
    if (canonical) label.dataset.name = canonical;
    box.append(level ? " › " : "", label);
  });
  box.style.setProperty("--tint", `var(--${tint})`);
  box.classList.toggle("short", box.textContent.length < 30);
  return labels.length ? [box] : [];
}

export function describe(cell) {
  const [rowPath, columnPath] = pathsOf(cell);
  const column = columnOf(cell);
  const labels = [
    ...governing(cell, rowPath, ".row_label, .section"),
    ...governing(cell, columnPath, ".column_label, .corner", (other) => covers(other, column)),
  ];
  for (const other of all(".governs")) other.classList.remove("governs");
  for (const other of labels) other.classList.add("governs");
  if (!cell.matches("td")) return;
  const one = (text) => (text ? [[text]] : []);
  const place = cell.closest("table").rows[0].cells[column + 1].textContent + (rowOf(cell) + 1);
  document.getElementById("detail").replaceChildren(
    ...field(`${place} · ${cell.classList[0].replace("_", " ")}`, one(textOf(cell) || "(empty)"), "data"),
    ...field("Row labels", rowPath, "row_label"),
    ...field("Column labels", columnPath, "column_label"),
    ...MEANINGS.flatMap((name) => field(name, one(cell.dataset[name]), name === "doubt" ? "section" : "note")),
    ...field("Footnote", one(cell.querySelector("sup")?.textContent)),
  );
}
