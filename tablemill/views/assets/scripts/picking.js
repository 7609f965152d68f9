// Asking for a point on a page, by the mouse or by the arrow keys and Enter.
import { ARROWS, all } from "./dom.js";
import { pointOf, pointOut, reveal } from "./pages.js";
import { say } from "./requests.js";
import { fill } from "./waiting.js";

const DRAG = 6; // pixels, after which letting go gives a point too
let giveUp = () => {};

/** How far an arrow key moves something, in points. */
export const stepOf = ({ key, shiftKey }) => ARROWS[key].map((way) => way * (shiftKey ? 20 : 2));

/** The middle of the part of a page that is in sight. */
export async function middleOfSight(pages) {
  const { left, right, top, bottom } = pages.getBoundingClientRect();
  const clientY = (top + Math.min(bottom, innerHeight)) / 2;
  const figure = all(".page", pages).findLast((each) => each.getBoundingClientRect().top < clientY);
  const svg = (await fill(figure ?? pages.firstElementChild)).querySelector("svg");
  return svg && { svg, at: pointOf(svg, { clientX: (left + right) / 2, clientY }) };
}

/**
 * The page and point that a person picks, or null if they give up. `draw` gives the shape to show at a point.
 * With `stays`, the point is on the page where it starts.
 */
export function pickPoint({ svg, at }, prompt, draw, stays = false) {
  giveUp();
  const pages = svg.closest(".pages");
  const listening = new AbortController();
  const listen = (type, handle) => document.addEventListener(type, handle, { signal: listening.signal, capture: true });
  const moveTo = (event) => {
    const under = document.elementFromPoint(event.clientX, event.clientY)?.closest(".picking svg");
    if (!under) return false;
    svg = stays ? svg : under;
    pointOut(svg, draw((at = pointOf(svg, event))));
    return true;
  };
  pages.classList.add("picking");
  svg.focus({ preventScroll: true });
  pointOut(svg, draw(at));
  say(`${prompt}, or move there with the arrow keys and press Enter. Escape gives up.`);
  return new Promise((resolve) => {
    const end = (picked, event) => {
      event?.preventDefault();
      event?.stopPropagation();
      listening.abort();
      giveUp = () => {};
      pages.classList.remove("picking");
      pointOut(null);
      say("");
      resolve(picked ? { svg, at } : null);
    };
    const start = new DOMPoint(...at).matrixTransform(svg.getScreenCTM());
    giveUp = () => end(false);
    listen("pointermove", moveTo);
    listen("pointerdown", (event) => (moveTo(event) ? end(true, event) : pages.contains(event.target) || end(false)));
    listen("pointerup", (event) => {
      if (stays && Math.hypot(event.clientX - start.x, event.clientY - start.y) > DRAG && moveTo(event)) end(true, event);
    });
    listen("keydown", (event) => {
      if (["Enter", "Escape"].includes(event.key)) return end(event.key === "Enter", event);
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const mark = draw((at = stepOf(event).map((step, axis) => at[axis] + step)));
      pointOut(svg, mark);
      reveal(mark);
    });
  });
}
