// Chooses the table's columns. All widths are in em, and the target counts as the column after the features.
import { factsOf, isAsked, pickedNode } from "./rows.js";
import { sum } from "./trays.js";

export const PAGER_WIDTH = 2;

/** @typedef {{ cells: number[], figures: Record<string, number>, earlier: Record<string, number> }} Widths */

/** Returns the columns that are asked about on the way to the node or the row in hand, from the root down.
 * @param {View} view */
function askedOnTheWay(view) {
  const { scene, picture, shown } = view;
  const way =
    pickedNode(view) ?? picture.focus ?? (shown.row === null ? null : factsOf(view, shown.row)?.path) ?? null;
  if (!scene.tree || way === null || picture.tree === "none") return [];
  const nodes = [...way, ""].map((_, length) => scene.tree?.nodes[way.slice(0, length)]);
  const asked = nodes.flatMap((node) =>
    node?.question && isAsked(node, picture) ? node.question.column : [],
  );
  return [...new Set(asked)];
}

/**
 * @param {View} view @param {Widths} widths @param {number} room
 * @param {number} skipped is how many columns the reader has paged past
 * @returns {{ columns: number[], figures: string[], withEarlier: string[], spare: number }}
 */
export function chooseColumns(view, widths, room, skipped) {
  const { picture, scene } = view;
  const [every, target] = [[...widths.cells.keys()], widths.cells.length - 1];
  const ofCells = (/** @type {number[]} */ columns) => sum(columns.map((column) => widths.cells[column]));
  const ofFigures = (/** @type {string[]} */ names) => sum(names.map((name) => widths.figures[name]));
  /** @type {(figures: string[], left: number) => [string[], number]} */
  const earlierThatFit = (figures, left) => {
    const fitting = figures
      .toReversed()
      .filter((name) => widths.earlier[name] && (left -= widths.earlier[name]) >= 0);
    return [fitting, sum(fitting.map((name) => widths.earlier[name]))];
  };

  if (ofCells(every) + ofFigures(picture.columns) <= room) {
    const left = room - ofCells(every) - ofFigures(picture.columns);
    const [withEarlier, taken] = earlierThatFit(picture.columns, left);
    // Room is kept for the widest step, so that columns stay put. A phone has none to keep during the story.
    const steps = view.beat !== null && view.isNarrow ? view.step.beats : scene.steps;
    const more =
      Math.max(...steps.map((step) => ofFigures(step.picture.columns))) - ofFigures(picture.columns);
    return {
      columns: every,
      figures: picture.columns,
      withEarlier,
      spare: more <= left ? Math.max(more - taken, 0) : 0,
    };
  }

  const [way, wanted] = [askedOnTheWay(view), view.shown.column ?? picture.asked];
  const isAboutTree = view.step.stress === "tree" || pickedNode(view) !== undefined;
  // A token shows its row's class, so the target gives way to the questions once the tree has any.
  const isTargetLast = isAboutTree || (way.length > 0 && view.manifest.hasClasses);
  const nearestFirst = [
    ...(wanted === null ? [] : [wanted]),
    ...(isTargetLast ? [] : [target]),
    ...way.toReversed(),
  ];
  const first = [...new Set([...nearestFirst, target])];
  const lacksRoomFor = (/** @type {number[]} */ columns) =>
    ofCells([...new Set(columns)]) + ofFigures(picture.columns) + PAGER_WIDTH > room;
  // The earliest figures give way too: to the whole path at a step about the tree, and otherwise to two columns.
  const kept = isAboutTree
    ? lacksRoomFor(nearestFirst)
      ? 1
      : Infinity
    : way.length && lacksRoomFor(first.slice(0, 2))
      ? 2
      : Infinity;
  const figures = picture.columns.slice(-kept);
  let left = room - PAGER_WIDTH - ofFigures(figures);
  const [withEarlier, taken] = earlierThatFit(
    picture.showsNewRow ? [] : figures.slice(-1),
    left - ofCells(first),
  );
  left -= taken;
  const order = [...new Set([...first, ...every])];
  const turned = order.map((_, at) => order[(skipped + at) % order.length]);
  // The first column may be narrowed by a third, so that there is nearly always one.
  const fitting = turned.filter(
    (column, at) => (left -= widths.cells[column]) >= 0 || (at === 0 && left > -widths.cells[column] / 3),
  );
  const columns = [...new Set([...way, ...every])].filter((column) => fitting.includes(column));
  return { columns, figures, withEarlier, spare: 0 };
}
