// A row is the same token in every pane.
import { classes, escape } from "../../shared/dom.js";

/** @param {Manifest} manifest @param {number} row */
export function idOf(manifest, row) {
  return manifest.skippedIds.reduce((id, skipped) => (skipped <= id ? id + 1 : id), row + 1);
}

/** Returns null if no row with a target has that id. @param {Manifest} manifest @param {number} id */
export function rowOf({ skippedIds, rowCount }, id) {
  const row = id - 1 - skippedIds.filter((skipped) => skipped < id).length;
  return row >= 0 && row < rowCount && !skippedIds.includes(id) ? row : null;
}

/** Returns a row's cells and figures in this scene, or null until its page has arrived.
 * @param {View} view @param {number} row */
export function factsOf(view, row) {
  const { pageSize } = view.manifest;
  const [page, at] = [Math.floor(row / pageSize), row % pageSize];
  const cells = /** @type {RowCells[] | undefined} */ (view.part(`cells/${page}`))?.[at];
  const figures = /** @type {RowFigures | undefined} */ (view.part(`rows/${view.scene.rows}/${page}`));
  if (!cells || !figures) return null;
  const isInRound = !["none", "all"].includes(view.picture.tree) && !view.picture.showsNewRow;
  return {
    ...cells,
    path: figures.paths[at],
    isLeftOut: isInRound && !cells.isHeldOut && !figures.isDrawn[at],
    isWrong: view.picture.marksWrong && figures.isWrong[at],
    isWorse: view.picture.showsChange && figures.isWorse[at],
    /** @param {string} column */
    figure: (column) => figures.columns[column]?.cells[at] ?? "",
    /** @param {string} column */
    earlier: (column) => figures.columns[column]?.earlier?.[at],
  };
}

/** Returns the path of the node that the reader clicked, or whose figure they clicked. @param {View} view */
export function pickedNode({ trail: [first = ""], scene }) {
  const [, round, path] =
    first.match(/^(?:leaf|group|question|changed)\/(\d+)\/\d+\/([yn]*)$/) ??
    first.match(/^figure\/\w+:(\d+):\d+:([yn]*)(?:~|$)/) ??
    [];
  // A figure of the whole fit has no subject, and must not pass for the root's.
  const isOfFit = path === "" && /^figure\/(?!gain|output)/.test(first);
  return Number(round) === scene.round && !isOfFit && scene.tree?.nodes[path] ? path : undefined;
}

/** Says whether a node is a question in this picture, and not yet, or no longer, a leaf.
 * @param {TreeNode} node @param {Picture} picture */
export const isAsked = ({ question }, picture) =>
  question !== null && (picture.tree === "outputs" ? !question.isPruned : question.order < picture.grown);

/** @param {Scene | undefined} scene @param {string | null} path */
export const firstRowOf = (scene, path) =>
  path === null ? null : (scene?.tree?.nodes[path]?.firstRow ?? null);

/** @type {(amount: number, unit: string) => Html} */
export const amountText = (amount, unit) =>
  (amount < 0.5 ? "&lt;1" : Math.round(amount).toLocaleString("en")) + unit;

/** @param {Manifest} manifest @param {number} place is the class's index */
export function lookOf(manifest, place) {
  const { shape, colour } = manifest.classes[place];
  return `data-shape="${shape}" style="--colour:${colour}"`;
}

/** @param {View} view @param {number} row @param {number} place is its class's index */
export function tokenHtml(view, row, place) {
  const id = idOf(view.manifest, row);
  const facts = view.manifest.hasTokens || row === view.followed ? factsOf(view, row) : null;
  return markedToken(view, id, place, facts);
}

/** @type {(view: View, id: number, place: number, facts: ReturnType<typeof factsOf>) => Html} */
export function markedToken(view, id, place, facts) {
  const states = classes({
    token: true,
    "held-out": facts?.isHeldOut,
    "left-out": facts?.isLeftOut,
    wrong: facts?.isWrong,
  });
  return `<span class="${states}" data-row="${id}" ${lookOf(view.manifest, place)}>${id}</span>`;
}

/** @param {View} view */
export function newTokenHtml(view) {
  return `<span class="token new" data-row="new" data-shape="circle" title="${escape(view.say("new_row"))}">?</span>`;
}

/** Returns the row and the table's column that a figure belongs to.
 * @param {Manifest} manifest @param {string} id */
export function homeOf(manifest, id) {
  const [kind, , column, subject] = id.split(":");
  return {
    row: /^\d+$/.test(subject) ? rowOf(manifest, Number(subject)) : null,
    column: kind === "cell" ? Number(column) : kind === "observed" ? manifest.columns.length : null,
  };
}
