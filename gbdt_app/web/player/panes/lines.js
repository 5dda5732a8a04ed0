// Draws a tree on its side, with one line for each leaf. A question stands between its yes lines and its no
// lines, where no edge passes, so every question is written out.
import { KeyedElements, append, clamp, classes, escape, one, setHtml } from "../../shared/dom.js";
import { translation, travel } from "../motion.js";
import { cellsHtml, scalesOf } from "./line_cells.js";
import { rulerFor } from "./ruler.js";
import { factsOf, isAsked, newTokenHtml, tokenHtml } from "./rows.js";

const [SMALLEST_TYPE, TIGHTEST, PHONE_PITCH] = [13, 14, 25]; // in pixels; a pitch is from line to line
const MARGIN = 10;
const BOLD = 1.09; // bold type is so much wider

/** @param {Tree} tree */
const lineCount = ({ nodes }) => (Object.keys(nodes).length + 1) / 2;

/** Returns the height at which a tree's lines are easy to read and to hit. @param {Tree} tree @param {View} view */
export const heightOfLines = (tree, { em, isNarrow }) =>
  2.6 * em + lineCount(tree) * (isNarrow ? PHONE_PITCH : 1.2 * em);

export class LinePicture {
  #subject = "";
  /** @type {TextWidths | null} */
  #widths = null;
  /** Holds each node's height in the last picture, from which its children set out. @type {Map<string, number>} */
  #heights = new Map();

  /** @param {HTMLElement} pane */
  constructor(pane) {
    this.element = append(
      pane,
      `<div class="lines"><div class="line-head"></div><div class="line-scroller"><div class="line-canvas">
        <svg class="edges" aria-hidden="true"><path class="zero"/><path class="leaders"/><path class="forks"/><path class="hand"/><path class="way"/></svg>
        <div class="line-nodes"></div></div></div></div>`,
    );
    this.scroller = one(this.element, ".line-scroller");
    this.elements = new KeyedElements(one(this.element, ".line-nodes"));
  }

  /** @param {View} view @param {string | null} focus @param {string | undefined} way is the followed row's path */
  draw(view, focus, way) {
    const { tree } = view.scene;
    const isShown = tree && !view.boxes && view.picture.tree !== "none";
    this.element.classList.toggle("is-empty", !isShown);
    if (isShown) this.#drawTree(view, tree, focus, way);
    else this.#heights.clear();
    this.elements.removeUnused();
  }

  /** @param {View} view @param {Tree} tree @param {string | null} focus @param {string | undefined} way */
  #drawTree(view, tree, focus, way) {
    const isQuestion = (/** @type {string} */ path) => isAsked(tree.nodes[path], view.picture);
    /** @type {(path: string) => string[]} */
    const from = (path) => (isQuestion(path) ? [...from(`${path}y`), path, ...from(`${path}n`)] : [path]);
    const paths = from("");
    if (this.#widths?.tree !== tree) this.#widths = textWidths(tree, rulerFor(this.element));
    const widths = this.#widths;
    const sizes = sizesOf(view, widths, view.sizeOf(this.element));
    const { pitch, indent, left, type } = sizes;
    const x = (/** @type {string} */ path) => MARGIN + tree.lines.nodes[path].at[0] * indent;
    const y = (/** @type {string} */ path) => (tree.lines.nodes[path].at[1] + 0.5) * pitch;
    // A node that has yet to be split has the room of at least two lines.
    const heightOf = (/** @type {string} */ path) =>
      tree.nodes[path].question ? Math.min(2 * pitch, Math.max(pitch, 3 * type)) : pitch;
    const ends = paths.filter((path) => !isQuestion(path));
    const scales = scalesOf(view, tree, ends, heightOf, sizes.axis, type);

    const style = {
      "--type": type,
      "--pitch": pitch,
      "--left": left,
      "--axis": sizes.axis,
      "--figure": sizes.figure,
      "--bar": sizes.bar,
      "--count": sizes.count,
      "--height": pitch * lineCount(tree),
    };
    for (const [name, pixels] of Object.entries(style))
      this.element.style.setProperty(name, `${pixels.toFixed(1)}px`);
    this.element.classList.toggle("has-tall-head", sizes.hasTallHead);
    setHtml(one(this.element, ".line-head"), headHtml(view, tree, scales.axis));
    this.scroller.tabIndex = sizes.scrolls ? 0 : -1;

    const edge = (/** @type {string} */ path) =>
      `M${x(path.slice(0, -1))} ${y(path.slice(0, -1))}V${y(path)}H${x(path)}`;
    const leader = (/** @type {string} */ path) => `M${x(path)} ${y(path)}H${left}`;
    /** @type {(to: string | null | undefined) => string} */
    const route = (to) =>
      paths
        .filter((path) => to?.startsWith(path))
        .map((path) => (path && edge(path)) + (isQuestion(path) ? "" : leader(path)))
        .join("");
    const zero = scales.axis?.zero ?? null;
    const drawn = {
      forks: paths.filter(Boolean).map(edge).join(""),
      leaders: ends.map(leader).join(""),
      hand: view.picture.showsNewRow ? "" : route(focus),
      way: route(way),
      zero:
        zero === null
          ? ""
          : `M${left + 1.7 * type + sizes.count + scales.across(zero)} 0V${pitch * lineCount(tree)}`,
    };
    for (const [name, path] of Object.entries(drawn)) one(this.element, `.${name}`).setAttribute("d", path);

    const before = this.#heights;
    for (const path of paths) {
      const [asks, isTried] = [isQuestion(path), view.trial !== null && path.startsWith(view.trial.path)];
      const { question, was } = tree.nodes[path];
      const element = this.elements.use(`${path} ${asks}`, `<div data-node="${path}"></div>`);
      const isLeaf = !asks && view.picture.tree === "outputs";
      element.className = classes({
        [asks ? "fork" : "line"]: true,
        leaf: isLeaf,
        "in-hand": path === focus,
        "on-way": asks && (focus ?? way)?.startsWith(path),
        tried: isTried,
        changed: asks ? was !== null && !question?.isPruned : isLeaf && was,
        pruned: asks && view.picture.tree === "pruning" && question?.isPruned,
      });
      element.dataset.working = asks ? "question" : isLeaf ? "leaf" : "group";
      element.inert = isTried;
      /** @type {Point} */
      const at = [asks ? x(path) : left, y(path)];
      element.style.transform = translation(at);
      element.style[asks ? "maxWidth" : "height"] = `${asks ? left - at[0] - 2 : heightOf(path)}px`;
      setHtml(
        element,
        asks
          ? forkHtml(view, tree, path, widths.forks[path].whole * type <= left - at[0])
          : cellsHtml(view, tree, path, isLeaf, scales),
      );
      const parent = before.get(path.slice(0, -1));
      if (view.moves && !asks && !before.has(path) && parent !== undefined)
        travel(element, [[left, parent], at]);
    }
    this.#heights = new Map(paths.map((path) => [path, y(path)]));

    const end = ends.find((path) => way?.startsWith(path));
    if (end !== undefined) {
      const row = view.picture.showsNewRow ? null : view.followed;
      const guest = this.elements.use("guest", `<div class="member"></div>`);
      setHtml(
        guest,
        row === null ? newTokenHtml(view) : tokenHtml(view, row, factsOf(view, row)?.class ?? 0),
      );
      guest.style.transform = translation([left - type, y(end)]);
    }
    const subject = paths.findLast((path) => (focus ?? end) === path) ?? "";
    if (sizes.scrolls && `${view.step.place} ${subject}` !== this.#subject) {
      const { scrollTop, clientHeight } = this.scroller;
      this.scroller.scrollTop = clamp(
        scrollTop,
        y(subject) + 2 * pitch - clientHeight,
        y(subject) - 2 * pitch,
      );
    }
    this.#subject = `${view.step.place} ${subject}`;
  }
}

/** @typedef {ReturnType<typeof textWidths>} TextWidths */

/** Measures the questions and the widest figure, in ems. @param {Tree} tree @param {(text: string) => number} measure */
function textWidths(tree, measure) {
  const ofHtml = (html = "") => measure(html.replace(/<[^>]*>/g, ""));
  const lines = Object.entries(tree.lines.nodes);
  const forks = lines.map(([path, { question }]) => {
    const { was } = tree.nodes[path];
    const text = question ? BOLD * measure(question.name + question.rest) + 1.1 : 2;
    const more =
      question && (was || question.facts) ? 0.6 + (was ? measure(was) : ofHtml(question.facts)) : 0;
    return /** @type {const} */ ([path, { text, whole: text + more }]);
  });
  const figures = lines.flatMap(([path, { output, fact }]) =>
    [output, fact, escape(tree.nodes[path].gist)].map((html) => ofHtml(html)),
  );
  return {
    tree,
    forks: Object.fromEntries(forks),
    figure: Math.max(BOLD * Math.max(...figures) + 0.6, measure(tree.lines.headings.output) + 0.5),
  };
}

/** Shares the pane among the questions and the columns, by the grown tree, so that nothing moves as it grows.
 * @param {View} view @param {TextWidths} widths @param {Point} room */
function sizesOf({ em, manifest, isNarrow }, { tree, forks, figure: figureEms }, [whole, height]) {
  const nodes = Object.entries(tree.lines.nodes);
  const lines = lineCount(tree);
  const type = Math.floor(
    clamp((height - 1.5 * em) / lines - 2, SMALLEST_TYPE, isNarrow ? SMALLEST_TYPE : 0.95 * em),
  );
  const hasRows = "rows" in tree.lines.nodes[""];
  const count = hasRows ? Math.max(2.5, 0.6 * manifest.rowCount.toLocaleString("en").length) * type : 0;
  const figure = Math.min(figureEms * type, 0.3 * whole);
  const bar = (isNarrow ? 1.8 : 3.6) * type;
  const width = whole - MARGIN - 1.7 * type - count - figure - bar;
  const leastAxis = hasRows ? (isNarrow ? 4.4 : 7.5) * type : 0;
  const depth = Math.max(...nodes.map(([, node]) => node.at[0]), 1);
  // The indent is as deep as still leaves room for every question's text.
  const rooms = nodes.map(([path, { at }]) => (width - leastAxis - MARGIN - forks[path].text * type) / at[0]);
  const indent = clamp(
    Math.min(...rooms.slice(1)),
    Math.min(isNarrow ? 4 : 7, width / 4 / depth),
    1.3 * type,
  );
  const needed = nodes.map(([path, { at }]) => MARGIN + at[0] * indent + (forks[path].whole + 0.8) * type);
  const axis = hasRows ? clamp(width - Math.max(...needed), leastAxis, 22 * type) : 0;
  const hasTallHead = axis > 0 && axis < 11 * type;
  const pitch = clamp((height - (hasTallHead ? 2.6 : 1.6) * type) / lines - 0.05, TIGHTEST, 2.8 * type);
  return {
    type,
    pitch,
    indent,
    count,
    axis,
    figure,
    bar,
    hasTallHead,
    left: width - axis,
    scrolls: pitch === TIGHTEST,
  };
}

/** @param {View} view @param {Tree} tree @param {Axis | undefined} axis */
function headHtml({ picture, beat }, { lines: { headings, nodes } }, axis) {
  const named = (/** @type {string} */ name) => `<span title="${escape(name)}">${escape(name)}</span>`;
  const hasRows = "rows" in nodes[""];
  const [low, high] = axis?.ends.map((end) => `<i>${end}</i>`) ?? ["", ""];
  const last = picture.tree === "outputs" ? headings.output : beat === null ? headings.fact : "";
  return `${named(headings.key)}<span>${hasRows ? escape(headings.rows) : ""}</span>
    <div>${hasRows ? low + named(axis?.name ?? headings.classes) + high : ""}</div>${named(last)}`;
}

/** @param {View} view @param {Tree} tree @param {string} path @param {boolean} hasRoom */
function forkHtml({ trial, beat, scene }, tree, path, hasRoom) {
  const question = /** @type {NonNullable<TreeLine["question"]>} */ (tree.lines.nodes[path].question);
  if (trial?.path === path) return `<b><span>${escape(trial.cut.question)}</span></b>`;
  const was = tree.nodes[path].question?.isPruned ? null : tree.nodes[path].was;
  const whole = escape(question.name + question.rest);
  // A figure is left out where it does not fit, since one that was cut short would be another number.
  const facts = beat === null && !was && hasRoom ? question.facts : "";
  return [
    `<button type="button" class="cover" aria-label="${whole}" title="${whole}"></button>`,
    `<b><span class="${question.name.length > 3 ? "long" : ""}">${escape(question.name)}</span><span>${escape(question.rest)}</span></b>`,
    facts && `<span class="facts">${facts}</span>`,
    was
      ? `<span class="earlier" data-do="changed" data-with="${scene.rows}/${path}">${escape(was)}</span>`
      : "",
  ].join("");
}
