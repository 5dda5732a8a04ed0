// Scales a tree of boxes to fit its pane, and centres it there.

const TREE_TYPE = 15; // the pixels of type that the boxes were measured with
const [ACROSS, DOWN] = [16, 15]; // margins

/** Type may go a pixel smaller on a phone, and for a change's sake. On a large screen it keeps up with the rest.
 * @param {View} view */
export const leastScale = ({ em, isNarrow, change }) =>
  Math.max(isNarrow || change ? 13 : 14, 0.75 * em) / TREE_TYPE;

/** @param {BoxTree} tree @param {number} scale @returns {Point} */
export const roomFor = ({ size }, scale) => [size[0] * scale + ACROSS + 1, size[1] * scale + DOWN + 1];

export class Viewport {
  #scale = 1;
  #shift = [0, 0];

  /** @param {HTMLElement} element @param {HTMLElement} canvas */
  constructor(element, canvas) {
    this.element = element;
    this.canvas = canvas;
  }

  /** The grown tree counts too, so that nodes stay put while it grows. @param {View} view @param {BoxTree} tree @param {Box[]} boxes */
  fit(view, tree, boxes) {
    const grown = tree.nodes.map(({ top: [x, top], size: [width, height] }) => ({
      left: x - width / 2,
      top,
      width,
      height,
    }));
    const frames = [...grown, ...boxes];
    const left = Math.min(...frames.map((each) => each.left));
    const top = Math.min(...frames.map((each) => each.top));
    const width = Math.max(...frames.map((each) => each.left + each.width)) - left;
    const height = Math.max(...frames.map((each) => each.top + each.height)) - top;
    const room = view.sizeOf(this.element);
    const scale = Math.min(
      (room[0] - ACROSS) / width,
      (room[1] - DOWN) / height,
      (1.3 * view.em) / TREE_TYPE,
    );
    const spare = [room[0] - width * scale, room[1] - height * scale];
    this.#scale = scale;
    this.#shift = [spare[0] / 2 - left * scale, Math.min(spare[1] * 0.6, spare[1] / 2 + 2) - top * scale];
    this.canvas.style.transform = `translate(${this.#shift.map(Math.round).join("px,")}px) scale(${scale})`;
  }

  /** @param {Point} point in the tree @returns {Point} */
  onScreen([x, y]) {
    const { left, top } = this.element.getBoundingClientRect();
    return [left + this.#shift[0] + x * this.#scale, top + this.#shift[1] + y * this.#scale];
  }
}
