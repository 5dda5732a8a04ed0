// A click adds a point to a pattern or removes one. It shows at once, and `storage/sync.js` sees that it arrives.
import { append, clamp } from "../shared/dom.js";
import { rowDots } from "./plot.js";

const DOUBLE_CLICK_MS = 500;
const REACH_PX = { mouse: 6, touch: 11 };
/** @type {Record<string, number[]>} */
const MOVES = { ArrowLeft: [-2, 0], ArrowRight: [2, 0], ArrowDown: [0, -2], ArrowUp: [0, 2] };

/** @typedef {PlotDot & { point: number[] }} PointDot */

export class Points {
  /** A click adds a point of the class with this index. */
  brush = 0;
  /** @type {{ scene: RoundsScene, editing?: PointEditing | null } | undefined} */
  #now;
  /** @type {Sent[]} */
  #unanswered = [...(window.gbdtLabStorage?.edits ?? [])];
  #lastClick = { time: -Infinity, x: 0, y: 0 };
  #cursor = [50, 50];

  /** @param {import("./plot.js").Plot} plot */
  constructor(plot) {
    this.plot = plot;
    this.crosshair = append(plot.area, `<i class="crosshair" style="left:50%;bottom:50%"></i>`);
    plot.area.addEventListener("click", (event) => this.#click(/** @type {PointerEvent} */ (event)));
    plot.area.addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {RoundsScene} scene @param {PointEditing | null | undefined} editing */
  receive(scene, editing) {
    this.#now = { scene, editing };
    this.#unanswered = this.#unanswered.filter(({ serial }) => serial > (editing?.applied ?? 0));
    this.plot.area.classList.toggle("editable", !!editing);
    this.plot.area.role = editing ? "application" : "img";
    if (editing) this.plot.area.tabIndex = 0;
    else this.plot.area.removeAttribute("tabindex");
    this.#draw();
  }

  /** Returns the server's rows, with the unanswered clicks applied. @returns {PointDot[]} */
  get #dots() {
    if (!this.#now) return [];
    const { scene, editing } = this.#now;
    const dots = rowDots(scene).map((dot, at) => {
      return { ...dot, isHollow: scene.heldOut[at], point: editing?.points[scene.dots.rows[at]] ?? [] };
    });
    for (const edit of this.#unanswered) {
      if (!("point" in edit) || edit.table !== editing?.table) continue;
      const { point } = edit;
      const found = dots.findLastIndex((dot) => `${dot.point}` === `${point}`);
      if (edit.do === "removePoint") {
        if (found >= 0) dots.splice(found, 1);
        continue;
      }
      const [across, up] = [scene.across, scene.up].map(
        ({ low, high }, axis) => (100 * (point[axis] - low)) / (high - low),
      );
      const shade = scene.keys[editing.classes.indexOf(point[2])]?.shade ?? scene.dotShades[0];
      dots.push({ across, up, shade, size: 1, isHollow: false, point });
    }
    return dots;
  }

  #draw() {
    if (this.#now) this.plot.dots(this.#now.scene, this.#dots);
  }

  /** @param {PointerEvent} event */
  #click(event) {
    const reach = event.pointerType === "touch" ? REACH_PX.touch : REACH_PX.mouse;
    const { time, x, y } = this.#lastClick;
    this.#lastClick = { time: event.timeStamp, x: event.clientX, y: event.clientY };
    // The second of a double click would undo the first.
    const isNear = Math.hypot(event.clientX - x, event.clientY - y) <= reach;
    if (!isNear || event.timeStamp - time > DOUBLE_CLICK_MS) this.#toggle(this.plot.placeOf(event), reach);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const move = MOVES[event.key];
    if (move) this.#cursor = this.#cursor.map((at, axis) => clamp(at + move[axis], 0, 100));
    else if (!["Enter", " "].includes(event.key)) return;
    else if (!event.repeat) this.#toggle(this.#cursor, REACH_PX.mouse);
    event.preventDefault();
    this.crosshair.style.cssText = `left:${this.#cursor[0]}%;bottom:${this.#cursor[1]}%`;
  }

  /** @param {number[]} place @param {number} reach in pixels */
  #toggle(place, reach) {
    const storage = window.gbdtLabStorage;
    if (!this.#now?.editing || !storage) return;
    const { scene, editing } = this.#now;
    const { width, height } = this.plot.area.getBoundingClientRect();
    const distance = (/** @type {PlotDot} */ { across, up }) =>
      Math.hypot((across - place[0]) * width, (up - place[1]) * height) / 100;
    const [nearest] = this.#dots.sort((first, second) => distance(first) - distance(second));
    const cells = [scene.across, scene.up].map(({ low, high }, axis) =>
      clamp(Math.round(100 * low + place[axis] * (high - low)), Math.ceil(100 * low), Math.floor(100 * high)),
    );
    const point = [...cells.map((cell) => cell / 100), ...editing.classes.slice(this.brush, this.brush + 1)];
    /** @type {Edit} */
    const edit =
      nearest && distance(nearest) <= reach
        ? { do: "removePoint", point: nearest.point }
        : { do: "addPoint", point };
    this.#unanswered.push(storage.send(edit, editing.table));
    this.#draw();
  }
}
