// The page of an upload: its buttons and forms.
import { element, on } from "./dom.js";
import { change, inTurn, send, show } from "./changes.js";
import "./cuts.js";
import "./files.js";
import "./menus.js";
import { followTables } from "./pages.js";
import { ask, say } from "./requests.js";
import { watchWaiting } from "./waiting.js";

const CONFLICT = 409;
const NAMES_OF_FILE = /filename="?(.*?)"?(?:; filename\*=UTF-8''(.*))?$/;

const step = (way) => inTurn(() => send("POST", document.querySelector(`[name=${way}]`).dataset.address));

function save(form, query = "") {
  const output = form.querySelector("output");
  return inTurn(async () => {
    try {
      const reply = await ask(`${form.closest(".table").dataset.address}/example${query}`, { method: "POST" });
      const { saved, tables, update } = await reply.json();
      await show(update);
      say(`Saved ${tables > 1 ? `${tables} tables to ` : ""}${saved}`, output);
    } catch (error) {
      if (error.status !== CONFLICT) throw error;
      say(error.message, output, true);
      output.append(Object.assign(element("button", "Save, and rename it there too"), { name: "rename" }));
    }
  }, output);
}

on("click", "[data-change]", (button, { detail: clicks }) => {
  if (clicks > 1) return; // the second of a double click would fall on the next table
  const what = JSON.parse(button.dataset.change);
  change(button.closest(".table").id, what).then((isDone) => {
    if (isDone && what.drop) say("Dropped: it is now among the rejected tables.");
  });
});
on("click", "[name=undo], [name=redo]", (button) => step(button.name));
on("change", "[name=table_type]", (input) => change(input.closest(".table").id, { table_type: input.value }));
on("submit", ".teach", (form, event) => {
  event.preventDefault();
  save(form, event.submitter?.name === "rename" ? "?rename" : "");
});
on("submit", ".again form", (form, event) => {
  event.preventDefault();
  inTurn(() => send("POST", form.action, new FormData(form)).then(followTables), form.querySelector("output"));
});

// A download waits for the changes that were made before it, and its failure leaves the page as it is.
on("click", ".downloads a", (link, event) => {
  event.preventDefault();
  inTurn(async () => {
    const reply = await ask(link.href);
    const [, plain, encoded] = reply.headers.get("Content-Disposition").match(NAMES_OF_FILE);
    const href = URL.createObjectURL(await reply.blob());
    Object.assign(element("a"), { href, download: encoded ? decodeURIComponent(encoded) : plain }).click();
    URL.revokeObjectURL(href);
  });
});

on("keydown", "body", (_, event) => {
  const way = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  if (!way || !(event.ctrlKey || event.metaKey) || event.target.matches("input")) return;
  event.preventDefault();
  step(way);
});

// A message goes at the next thing that a person does.
document.addEventListener("pointerdown", () => document.querySelector(".picking") || say(""));
on("changed", "body", () => document.querySelectorAll(".teach output").forEach((output) => say("", output)));

watchWaiting();
followTables();
