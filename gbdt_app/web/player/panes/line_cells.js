// One line of a tree on its side: its letter, its rows, their marks on the shared axis, and its output.
import { escape } from "../../shared/dom.js";
import { amountText } from "./rows.js";
import { sum } from "./trays.js";

const SMALLEST_MARK = 1.7; // a radius in pixels, under which a lone row would not be seen

/** @typedef {ReturnType<typeof scalesOf>} Scales */

/**
 * Returns the scales that the lines on show share. A mark's area is in proportion to its rows.
 * @param {View} view @param {Tree} tree @param {string[]} paths @param {(path: string) => number} heightOf
 * @param {number} width is the axis column's @param {number} type
 */
export function scalesOf({ picture }, { lines }, paths, heightOf, width, type) {
  const axis = lines.axes.at(picture.tree === "outputs" ? -1 : 0);
  const marks = new Map(paths.map((path) => [path, axis ? marksOf(axis, path) : []]));
  const units = paths.map(
    (path) => (0.55 * Math.min(heightOf(path), 2 * type)) / Math.sqrt(marks.get(path)?.[0]?.[2] ?? 1),
  );
  const amountsOf = (/** @type {string} */ path) =>
    (picture.showsNewWeights && lines.nodes[path].later) || lines.nodes[path].amounts || [];
  const outputs = Object.values(lines.nodes).map(({ bar }) => bar?.[0] ?? 0);
  const margin = Math.min(type, width / 7);
  return {
    axis,
    marks,
    amountsOf,
    width,
    radius: Math.min(...units, 0.36 * type),
    fullest: Math.max(...paths.map((path) => sum(amountsOf(path)))),
    outputs: [Math.min(...outputs, 0), Math.max(...outputs, 0)],
    across: (/** @type {number} */ share) => margin + share * (width - 2 * margin),
  };
}

/** Adds up the marks of the leaves below a node. The largest come first, so they hide none of the others.
 * @param {Axis} axis @param {string} path */
function marksOf(axis, path) {
  /** @type {Map<string, Axis["marks"][string][number]>} */
  const merged = new Map();
  for (const [end, marks] of Object.entries(axis.marks)) {
    for (const [place, position, rows] of end.startsWith(path) ? marks : []) {
      const key = `${place} ${position}`;
      merged.set(key, [place, position, rows + (merged.get(key)?.[2] ?? 0)]);
    }
  }
  return [...merged.values()].sort((first, second) => second[2] - first[2]);
}

/** @param {View} view @param {Tree} tree @param {string} path @param {boolean} isLeaf @param {Scales} scales */
export function cellsHtml(view, tree, path, isLeaf, scales) {
  const [{ letter, gist, was }, line] = [tree.nodes[path], tree.lines.nodes[path]];
  if (view.trial && path.startsWith(view.trial.path)) return triedHtml(view, tree, path, scales);
  const isStory = view.beat !== null;
  const name = view.say(isLeaf ? "leaf" : "group", { letter: `${letter}` });
  const figure = isLeaf
    ? isStory
      ? escape(gist)
      : line.output
    : isStory || view.picture.showsNewWeights
      ? ""
      : line.fact;
  const { fullest, amountsOf, axis } = scales;
  return [
    `<button type="button" class="cover" aria-label="${escape(name)}" title="${escape((isLeaf && was) || "")}"></button>`,
    `<i class="letter">${letter && view.picture.tree !== "growing" ? letter : ""}</i>`,
    `<span class="count">${line.rows?.toLocaleString("en") ?? ""}</span>`,
    axis ? marksHtml(view, axis, path, scales) : sharesHtml(view, amountsOf(path), fullest, scales.width),
    `<span class="${isLeaf ? "output" : "fact"}">${figure ?? ""}</span>`,
    isLeaf && line.bar ? barHtml(view, line.bar, scales.outputs) : "",
  ].join("");
}

/** For the reader's own cut only the two sides' classes are known.
 * @param {View} view @param {Tree} tree @param {string} path @param {Scales} scales */
function triedHtml(view, tree, path, scales) {
  const { cut } = /** @type {NonNullable<View["trial"]>} */ (view.trial);
  const { rows = 0, amounts = [] } = tree.lines.nodes[path.slice(0, -1)];
  const isYes = path.endsWith("y");
  const own = isYes
    ? cut.yesAmounts
    : amounts.map((amount, place) => +(amount - cut.yesAmounts[place]).toFixed(3));
  const count = (isYes ? cut.yesCount : rows - cut.yesCount).toLocaleString("en");
  return `<i></i><span class="count">${count}</span>${sharesHtml(view, own, sum(amounts), scales.width)}`;
}

/** @param {View} view @param {Axis} axis @param {string} path @param {Scales} scales */
function marksHtml({ manifest }, axis, path, { marks, radius, across }) {
  const drawn = marks.get(path)?.map(([place, position, rows]) => {
    const { colour, shape } = manifest.classes[place];
    const [x, size] = [across(position / axis.positions), Math.max(radius * Math.sqrt(rows), SMALLEST_MARK)];
    const half = 0.886 * size; // a square of this size has the circle's area
    const outline =
      shape === "square"
        ? `rect x="${(x - half).toFixed(1)}" y="${-half.toFixed(1)}" width="${(2 * half).toFixed(1)}" height="${(2 * half).toFixed(1)}"`
        : `circle cx="${x.toFixed(1)}" r="${size.toFixed(1)}"`;
    return `<${outline} fill="${colour}" data-count="${rows}"/>`;
  });
  return `<svg class="row-marks" aria-hidden="true">${drawn?.join("")}</svg>`;
}

/** @param {View} view @param {number[]} amounts @param {number} fullest @param {number} width */
function sharesHtml({ manifest, em }, amounts, fullest, width) {
  const parts = amounts.map((amount, place) => {
    const [length, text] = [((width - em) * amount) / fullest, amountText(amount, manifest.unit)];
    const style = `width:${length.toFixed(1)}px;--colour:${manifest.classes[place].colour}`;
    return amount ? `<i style="${style}">${length > (0.55 * text.length + 0.3) * em ? text : ""}</i>` : "";
  });
  return `<span class="shares">${parts.join("")}</span>`;
}

/** @param {View} view @param {[number, number | null]} bar @param {number[]} range */
function barHtml({ manifest }, [value, place], [low, high]) {
  const percent = (/** @type {number} */ length) => `${((100 * length) / (high - low || 1)).toFixed(1)}%`;
  const colour = place === null ? "var(--muted)" : manifest.classes[place].colour;
  return `<span class="bar"><i style="left:${percent(Math.min(value, 0) - low)};width:${percent(Math.abs(value))};background:${colour}"></i></span>`;
}
