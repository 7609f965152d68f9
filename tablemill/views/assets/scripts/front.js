// The front page of `tablemill serve`.
import { on } from "./dom.js";
import "./files.js";

on("click", "[data-confirm]", (button, event) => confirm(button.dataset.confirm) || event.preventDefault());
