// Files and folders that are chosen, or dropped anywhere on the page, are sent at once.
import { ask, say } from "./requests.js";

const uploadForm = document.getElementById("upload");
const uploadOutput = uploadForm.querySelector("output") ?? undefined;

/** Pairs of a path and a file, for a dropped file or for all those under a dropped folder. */
async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const files = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const inner of some.filter(({ name }) => !name.startsWith("."))) files.push(...(await filesUnder(inner)));
  }
  return files;
}

async function sendFiles(listing) {
  say("reading…", uploadOutput);
  try {
    const files = (await listing).sort(([one], [other]) => one.localeCompare(other, "en", { numeric: true }));
    const { limit } = uploadForm.dataset;
    if (!files.length) throw new Error("there is no file in what was given");
    if (files.reduce((sum, [, file]) => sum + file.size, 0) > limit) {
      throw new Error(`that is over the limit of ${limit / 2 ** 20} MiB: see --max-upload`);
    }
    const body = new FormData();
    for (const [path, file] of files) body.append("file", file, path);
    location.assign((await (await ask("/uploads", { method: "POST", body })).json()).address);
  } catch ({ message }) {
    say(message, uploadOutput, true);
  }
}

uploadForm.addEventListener("change", ({ target }) => {
  const shown = [...target.files].filter((file) => !file.webkitRelativePath.includes("/."));
  sendFiles(shown.map((file) => [file.webkitRelativePath || file.name, file]));
  uploadForm.reset();
});
addEventListener("pageshow", () => say("", uploadOutput));
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
  const lists = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : [[file.name, file]];
  });
  sendFiles(Promise.all(lists).then((each) => each.flat()));
});
