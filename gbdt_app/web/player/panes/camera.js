// Fits a tree to its pane. One that is too large to read is panned to the node in hand.
import { append, clamp, hit } from "../../shared/dom.js";

const TREE_TYPE = 15;
const SMALLEST = 14 / TREE_TYPE;
const FAINTEST = 8 / TREE_TYPE;
const MARGIN = 10;
const DRAG_FROM = 6;

/** @typedef {{ left: number, top: number, width: number, height: number }} Frame */

/** @param {Frame[]} frames @returns {Frame} */
function around(frames) {
  const [left, top] = [
    Math.min(...frames.map((each) => each.left)),
    Math.min(...frames.map((each) => each.top)),
  ];
  const width = Math.max(...frames.map((each) => each.left + each.width)) - left;
  return { left, top, width, height: Math.max(...frames.map((each) => each.top + each.height)) - top };
}

/** The least that shows a whole tree in readable type. @param {Tree} tree @returns {Point} */
export const roomFor = ({ size }) => [
  Math.ceil(size[0] * SMALLEST + 1.6 * MARGIN) + 1,
  Math.ceil(size[1] * SMALLEST + 1.5 * MARGIN) + 1,
];

export class Camera {
  #scale = 1;
  /** @type {Point} */
  #shift = [0, 0];
  /** @type {Point} */
  #room = [0, 0];
  #showsWhole = false;
  #subject = "";
  /** @type {{ view: View, boxes: Box[], focus: string, bounds: Frame } | null} */
  #shot = null;

  /** @param {HTMLElement} viewport @param {HTMLElement} canvas @param {HTMLElement} footer */
  constructor(viewport, canvas, footer) {
    this.viewport = viewport;
    this.canvas = canvas;
    this.toggle = append(footer, `<button type="button" class="whole" hidden></button>`);
    this.toggle.onclick = () => {
      [this.#showsWhole, this.#subject] = [!this.#showsWhole, ""];
      if (this.#shot) this.frame(this.#shot.view, this.#shot.boxes, this.#shot.focus);
    };
    viewport.onpointerdown = (event) => this.#drag(event);
    viewport.addEventListener(
      "wheel",
      (event) => this.#pan([-event.deltaX, -event.deltaY]) && event.preventDefault(),
      { passive: false },
    );
    viewport.addEventListener("focusin", (event) => {
      const path = hit(event, ":focus-visible")?.closest("[data-node]")?.getAttribute("data-node");
      const box = this.#shot?.boxes.find(({ node }) => node.path === path);
      if (box) this.#lookAt(box);
    });
    viewport.addEventListener("click", (event) => {
      if (hit(event, "[data-node]"))
        [this.#showsWhole, this.#subject] = [false, this.#showsWhole ? "" : this.#subject];
    });
  }

  /** @param {View} view @param {Box[]} boxes @param {string} focus a path */
  frame(view, boxes, focus) {
    const nodes = view.scene.tree?.nodes ?? [];
    this.toggle.hidden = true;
    if (!boxes.length) return;
    // The grown tree decides, so that nodes stay put while it grows.
    const grown = nodes.map(({ top, size }) => ({
      left: top[0] - size[0] / 2,
      top: top[1],
      width: size[0],
      height: size[1],
    }));
    const bounds = around([...grown, ...boxes]);
    const [width, height] = (this.#room = view.sizeOf(this.viewport));
    const fit = Math.min(
      (width - 1.6 * MARGIN) / bounds.width,
      (height - 1.5 * MARGIN) / bounds.height,
      (1.3 * view.em) / TREE_TYPE,
    );
    const isLarge = fit < SMALLEST;
    this.#shot = { view, boxes, focus, bounds };
    this.#scale = isLarge && !this.#showsWhole ? Math.max(SMALLEST, (0.8 * view.em) / TREE_TYPE) : fit;
    this.viewport.style.setProperty("--scale", `${isLarge && this.#showsWhole ? fit : 1}`);
    this.toggle.hidden = !isLarge;
    this.toggle.textContent = view.say(this.#showsWhole ? "zoom_in" : "whole_tree");
    this.viewport.classList.toggle("is-map", isLarge && this.#showsWhole);
    this.viewport.classList.toggle("is-wordless", this.#scale < FAINTEST);
    this.viewport.classList.toggle("pans", isLarge && !this.#showsWhole);
    const subject = [view.step.place, focus, width, height, this.#scale, bounds.width, bounds.height].join();
    if (subject === this.#subject) return; // the reader may have panned
    this.#subject = subject;
    const own = boxes.findLast(({ node }) => focus.startsWith(node.path)) ?? boxes[0];
    const family = around(
      boxes.filter(({ node }) => node === own.node || node.path.slice(0, -1) === own.node.path),
    );
    this.#lookAt(family);
    this.#lookAt(own, true);
  }

  /** @param {Point} point in the tree @returns {Point} */
  onScreen([x, y]) {
    const { left, top } = this.viewport.getBoundingClientRect();
    return [left + this.#shift[0] + x * this.#scale, top + this.#shift[1] + y * this.#scale];
  }

  /** Centres a frame, or only goes as far as shows all of it. @param {Frame} frame */
  #lookAt({ left, top, width, height }, isLazy = false) {
    const scale = this.#scale;
    /** @type {(start: number, size: number, room: number, now: number) => number} */
    const shift = (start, size, room, now) =>
      isLazy
        ? clamp(now, MARGIN - start * scale, room - MARGIN / 2 - (start + size) * scale)
        : room / 2 - (start + size / 2) * scale;
    this.#put([
      shift(left, width, this.#room[0], this.#shift[0]),
      shift(top, height, this.#room[1], this.#shift[1]),
    ]);
  }

  /** As near as the tree's edges allow. @param {Point} wanted */
  #put([x, y]) {
    if (!this.#shot) return;
    const [{ left, top, width, height }, scale] = [this.#shot.bounds, this.#scale];
    const spare = [this.#room[0] - width * scale, this.#room[1] - height * scale];
    this.#shift = [
      spare[0] >= 0
        ? spare[0] / 2 - left * scale
        : clamp(x, spare[0] - left * scale - MARGIN, MARGIN - left * scale),
      spare[1] >= 0
        ? Math.min(spare[1] * 0.6, spare[1] / 2 + 2) - top * scale
        : clamp(y, spare[1] - top * scale - MARGIN / 2, MARGIN - top * scale),
    ];
    this.canvas.style.transform = `translate(${this.#shift.map(Math.round).join("px,")}px) scale(${scale})`;
  }

  /** Says whether the tree moved. @param {Point} by */
  #pan([x, y]) {
    const before = `${this.#shift}`;
    this.canvas.style.transition = "none";
    this.#put([this.#shift[0] + x, this.#shift[1] + y]);
    this.canvas.getBoundingClientRect(); // lands the move before transitions are back
    this.canvas.style.transition = "";
    return before !== `${this.#shift}`;
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    const { viewport } = this;
    let last = start;
    if (!viewport.matches(".pans")) return;
    viewport.onpointermove = (event) => {
      if (!event.buttons) return void (viewport.onpointermove = null);
      /** @type {Point} */
      const by = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last === start && Math.hypot(...by) < DRAG_FROM) return;
      viewport.setPointerCapture(event.pointerId); // which also keeps the release from clicking a node
      this.#pan(by);
      last = event;
    };
  }
}
