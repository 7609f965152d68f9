// The page that `tablemill inspect` writes.
import { all, on } from "./dom.js";
import { followTables, outline, pageOf } from "./pages.js";
import { watchWaiting } from "./waiting.js";

on("dragged", ".page", (figure, { detail: area }) => {
  const edges = area.map((edge) => Math.max(Math.round(edge), 0));
  figure.querySelector("output").textContent = `--pages ${pageOf(figure)} --area ${edges}`;
  figure.querySelector("output").scrollIntoView({ block: "nearest" });
});

all(".page").forEach(outline);
watchWaiting();
followTables();
