// A plot draws shaded cells, lines over them, and dots over those.
import { append, clamp, escape, one, setHtml } from "../shared/dom.js";

const PIXELS = 600;
const WIDE = /\p{Script=Han}/u;
const STRONGEST = 0.44; // the opacity of a full shade, which a dot must stand out against

/** @param {PlaneScene} scene @param {number} shade */
function styleOf({ colours, levels }, shade) {
  return { ...colours[Math.floor(shade / levels)], strength: (shade % levels) / (levels - 1) };
}

/** @param {PlaneScene} scene @param {number} shade */
function fillOf(scene, shade) {
  const { colour, strength } = styleOf(scene, shade);
  const opacity = Math.round(255 * STRONGEST * strength);
  return colour + opacity.toString(16).padStart(2, "0");
}

/** @param {PlaneScene} scene @param {ShadeKey} key @returns {Html} */
export function keyHtml(scene, { shade, text }) {
  const { colour, shape, strength } = styleOf(scene, shade);
  const style = `--colour:${colour};--strength:${100 * strength}%`;
  return `<i class="dot" data-shape="${shape}" style="${style}"></i>${escape(text)}`;
}

/** Wraps shapes whose coordinates are percentages of the plot. @param {Html} shapes @returns {Html} */
export const svg = (shapes) =>
  `<svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">${shapes}</svg>`;

/** @param {number[]} edges @param {number[]} heights @returns {Html} */
export function steps(edges, heights, kind = "curve") {
  const treads = heights.map((height, at) => `V${height}H${edges[at + 1]}`);
  return `<path class="${kind}" d="M0 ${heights[0]}${treads.join("")}"/>`;
}

/** @param {PlaneScene} scene @param {TreePicture} tree @returns {Html} */
export function treeShapes(scene, tree) {
  const fills = tree.leaves.map(({ rectangles, shade }) => {
    const outline = rectangles.map(
      ([left, right, bottom, top]) => `M${left} ${bottom}H${right}V${top}H${left}Z`,
    );
    return `<path d="${outline.join("")}" fill="${fillOf(scene, shade)}"/>`;
  });
  if (tree.steps) return `<g class="bands">${fills.join("")}</g>${steps(...tree.steps)}`;
  const borders = tree.borders.map(([left, right, bottom, top]) => `M${left} ${bottom}L${right} ${top}`);
  return `${fills.join("")}<path class="borders" d="${borders.join("")}"/>`;
}

/** @param {number} across @param {number} up @param {string} text @returns {Html} */
export const label = (across, up, text, kind = "label") =>
  `<span class="${kind}" style="left:${across}%;bottom:${up}%">${escape(text)}</span>`;

export class Plot {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    root.innerHTML = `<div class="area"><canvas width="${PIXELS}" height="${PIXELS}"></canvas>
      <div class="lines"></div><div class="dots"></div><div class="labels"></div></div><div class="axes"></div>`;
    this.area = one(root, ".area");
  }

  /** @param {PlaneAxis} across @param {PlaneAxis} up */
  axes(across, up) {
    const longest = Math.max(0, ...up.ticks.map(([, text]) => text.length * (WIDE.test(text) ? 2 : 1)));
    this.root.style.setProperty("--gutter", `${clamp(longest, 3, 9)}ch`);
    this.root.style.setProperty("--ticks", `${across.ticks.length}`);
    const html = [
      ...across.ticks.map(([at, text]) => label(at, 0, text, "tick across")),
      ...up.ticks.map(([at, text]) => label(0, at, text, "tick up")),
      `<span class="title across">${escape(across.title)}</span><span class="title up ${WIDE.test(up.title) ? "upright" : ""}">${escape(up.title)}</span>`,
    ];
    setHtml(one(this.root, ".axes"), html.join(""));
  }

  /** @param {PlaneScene} scene @param {number[]} shades */
  cells(scene, shades) {
    const canvas = /** @type {HTMLCanvasElement} */ (one(this.area, "canvas"));
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const [xs, ys] = scene.edges.map((edges) => edges.map((at) => Math.round((at * PIXELS) / 100)));
    const width = xs.length - 1;
    context.clearRect(0, 0, PIXELS, PIXELS);
    for (let first = 0, next = 1; first < shades.length; next++) {
      if (next % width && shades[next] === shades[first]) continue; // a run of one shade is one stroke
      const [x, y] = [first % width, Math.floor(first / width)];
      context.fillStyle = fillOf(scene, shades[first]);
      context.fillRect(xs[x], ys[y], xs[x + next - first] - xs[x], ys[y + 1] - ys[y]);
      first = next;
    }
  }

  /** @param {Html} shapes @param {Html} labels */
  lines(shapes, labels = "") {
    setHtml(one(this.area, ".lines"), svg(shapes));
    setHtml(one(this.area, ".labels"), labels);
  }

  /** Reuses the elements, so that a dot is seen to grow or move.
   * @param {PlaneScene} scene @param {PlotDot[]} dots */
  dots(scene, dots) {
    const holder = one(this.area, ".dots");
    holder.style.setProperty("--crowd", `${clamp((200 / dots.length) ** 0.25, 0.6, 1.7)}`);
    while (holder.children.length > dots.length) holder.lastChild?.remove();
    dots.forEach(({ across, up, shade, size, isHollow }, at) => {
      const dot = /** @type {HTMLElement} */ (holder.children[at] ?? append(holder, "<i></i>"));
      const { colour, shape, strength } = styleOf(scene, shade);
      dot.className = `dot ${isHollow ? "hollow" : ""}`;
      dot.dataset.shape = shape;
      dot.style.cssText = `left:${across}%;bottom:${up}%;--size:${size};--colour:${colour};--strength:${100 * strength}%`;
    });
  }

  /** Returns the pointer's place, in percent from the bottom left. @param {MouseEvent} event */
  placeOf({ clientX, clientY }) {
    const { left, bottom, width, height } = this.area.getBoundingClientRect();
    return [(100 * (clientX - left)) / width, (100 * (bottom - clientY)) / height];
  }
}

/** @param {PlaneScene} scene @returns {PlotDot[]} */
export const rowDots = ({ dots, dotShades }) =>
  dotShades.map((shade, at) => ({ across: dots.across[at], up: dots.up[at], shade, size: 1 }));
