// Lays out a tree at one step. A node that is split is a question; any other is a tray, which shows its rows.
import { clamp } from "../../shared/dom.js";
import { isAsked } from "./rows.js";

export const CAPTION = 19; // the height of a caption under a token
const COUNTS_A_LINE = 3;
const WIDEST_TRAY = 480;
const LONGEST_RUN = 6; // dots move in runs, since animating each one would drop frames

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {BoxTree} tree @param {View} view @returns {Box[]} */
export function boxesOf(tree, { scene, picture, trial }) {
  const shared = /** @type {Tree} */ (scene.tree).nodes;
  const nodes = new Map(tree.nodes.map((node) => [node.path, node]));
  const hasOutputs = picture.tree === "outputs";

  /** @type {(path: string) => Box[]} */
  function below(path) {
    const node = /** @type {BoxNode} */ (nodes.get(path));
    const { question, leaf, top, size, edge } = node;
    const counts = picture.showsNewWeights ? leaf.later : leaf.counts;
    if (!isAsked(shared[path], picture)) {
      const rows = tree.tokens
        .filter((token) => token.path.startsWith(path))
        .map((token) => (picture.showsNewWeights && token.later ? { ...token, own: token.later } : token));
      const room = question ? roomUnder(tree, node, counts) : { left: top[0] - size[0] / 2, width: size[0] };
      return [tray(tree, node, room, counts, rows, hasOutputs ? "leaf" : "tray")];
    }
    const isTrial = trial?.path === path;
    const frame = { left: top[0] - size[0] / 2, top: top[1], width: size[0], height: size[1] };
    /** @type {Box} */
    const box = {
      ...frame,
      node,
      kind: "question",
      edge,
      counts,
      members: [],
      facts: [],
      filled: 0,
      isTrial,
    };
    const children = [`${path}y`, `${path}n`].map((child) => /** @type {BoxNode} */ (nodes.get(child)));
    if (isTrial) return [widened(box, trial.cut.question), ...traysBeside(tree, node, children, trial.cut)];
    return [box, ...children.flatMap((child) => below(child.path))];
  }

  return ["none", "all"].includes(picture.tree) ? [] : below("");
}

/** Widens a box for the reader's own question, by an estimate of the text's width.
 * @param {Box} box @param {string} words */
function widened(box, words) {
  const width = Math.max(box.width, 16 + sum([...words].map((letter) => (letter > "\u2e80" ? 15 : 7.8))));
  return { ...box, width, left: box.left - (width - box.width) / 2 };
}

/**
 * Returns the x range of a node's leaves, less where other questions overhang it.
 * @param {BoxTree} tree @param {BoxNode} node @param {number} below the top of what is to stand there
 */
function spanOf(tree, node, below) {
  const leftOf = (/** @type {BoxNode} */ { top, size }) => top[0] - size[0] / 2;
  const rightOf = (/** @type {BoxNode} */ { top, size }) => top[0] + size[0] / 2;
  const leaves = tree.nodes.filter(({ path, question }) => !question && path.startsWith(node.path));
  const others = tree.nodes.filter(
    ({ path, question, top, size }) => question && !path.startsWith(node.path) && top[1] + size[1] > below,
  );
  // Paths sort from right to left.
  const before = others.filter(({ path }) => path > node.path).map((other) => rightOf(other) + tree.gap / 2);
  const after = others.filter(({ path }) => path < node.path).map((other) => leftOf(other) - tree.gap / 2);
  return [
    Math.max(Math.min(...leaves.map(leftOf)), ...before),
    Math.min(Math.max(...leaves.map(rightOf)), ...after),
  ];
}

/** @param {BoxTree} tree @param {number[]} counts */
const memberCount = (tree, counts) => sum(counts.map((count) => Math.ceil(count / (tree.rowsADot || 1))));

/** Returns the left and width of the tray of a node that will be split later.
 * @param {BoxTree} tree @param {BoxNode} node @param {number[]} counts */
function roomUnder(tree, node, counts) {
  const [from, to] = spanOf(tree, node, node.top[1]);
  const across = Math.min(memberCount(tree, counts), tree.rowsADot ? 22 : Infinity);
  const width = Math.max(
    node.leaf.least,
    Math.min(across * tree.slot[0] + 2 * tree.pad, to - from, WIDEST_TRAY),
  );
  return { left: Math.max(from, Math.min(node.top[0] - width / 2, to - width)), width };
}

/** Shares the room below a node between the two sides of the reader's cut.
 * @param {BoxTree} tree @param {BoxNode} node @param {BoxNode[]} children @param {Cut} cut */
function traysBeside(tree, node, children, cut) {
  const { yesCounts } = cut;
  const counts = [yesCounts, node.leaf.counts.map((count, place) => +(count - yesCounts[place]).toFixed(3))];
  const rows = tree.tokens.filter((token) => token.path.startsWith(node.path));
  const top = Math.min(...children.map((child) => child.top[1]));
  const [from, to] = spanOf(tree, node, top);
  const room = Math.min(to - from, WIDEST_TRAY) - tree.gap;
  const start = Math.max(from, Math.min(node.top[0] - room / 2, to - room - tree.gap));
  const least = Math.min(room / 2, tree.rowsADot ? 130 : tree.slot[0] + 2 * tree.pad);
  const yes =
    least + (room - 2 * least) * clamp((sum(counts[0]) - 1) / Math.max(sum(node.leaf.counts) - 2, 1), 0, 1);
  const rooms = [
    { left: start, width: yes },
    { left: start + yes + tree.gap, width: room - yes },
  ];
  return children.map((child, side) => {
    const own = rows.filter(({ row }) => cut.yesRows.includes(row) === !side);
    const [[x, y]] = /** @type {Point[]} */ (child.edge);
    const middle = rooms[side].left + rooms[side].width / 2;
    /** @type {Point[]} */
    const edge = [
      [x, y],
      [x, y],
      [middle, top],
      [middle, top],
    ];
    /** @type {BoxNode} */
    const moved = {
      ...child,
      top: [middle, top],
      edge,
      leaf: { ...child.leaf, facts: [] },
    };
    return { ...tray(tree, moved, rooms[side], counts[side], own, "tray"), isTrial: true };
  });
}

/**
 * `render/scenes/boxes.py` sizes a leaf by the same rule.
 * @param {BoxTree} tree @param {BoxNode} node @param {{ left: number, width: number }} room
 * @param {number[]} counts @param {BoxTree["tokens"]} rows @param {Box["kind"]} kind @returns {Box}
 */
function tray(tree, node, { left, width }, counts, rows, kind) {
  const { slot, pad, rowsADot } = tree;
  const across = Math.floor((width - 2 * tree.pad + 0.5) / slot[0]) || 1;
  const count = rowsADot ? memberCount(tree, counts) : rows.length;
  const seated = rowsADot
    ? runsOf(node.path, counts, rowsADot, across)
    : rows.map((token, seat) => ({
        ...token,
        ...((kind === "leaf" && token.inLeaf) || token.own),
        seat,
        key: `${token.row}`,
        dots: [],
      }));
  const members = seated.map(({ seat, ...member }) => {
    const line = Math.floor(seat / across);
    const inLine = Math.min(across, rowsADot ? count : count - line * across);
    const x = left + (width - inLine * slot[0]) / 2 + ((seat % across) + 0.5) * slot[0];
    const y = node.top[1] + pad + line * slot[1] + (rowsADot ? slot[1] / 2 : (slot[1] - CAPTION) / 2);
    return { ...member, at: /** @type {Point} */ ([x, y]) };
  });
  const filled = Math.ceil(count / across) * slot[1];
  const { facts, was } = node.leaf;
  const tallies = rowsADot ? Math.ceil(counts.filter(Boolean).length / COUNTS_A_LINE) : 0;
  const lines = tallies + facts.length + (kind === "leaf" ? was.length : 0);
  const height = filled + lines * tree.line + 2 * pad + (kind === "leaf" ? tree.foot : 0);
  return {
    node,
    kind,
    left,
    top: node.top[1],
    width,
    height,
    edge: node.edge,
    counts,
    members,
    facts,
    filled,
    isTrial: false,
  };
}

/**
 * Each class ends in a dot whose area is its share of a full one.
 * @param {string} path @param {number[]} counts @param {number} rowsADot @param {number} across
 */
function runsOf(path, counts, rowsADot, across) {
  const runs = [];
  let seat = 0;
  for (const [place, count] of counts.entries()) {
    for (let done = 0; done < count;) {
      const length = Math.min(LONGEST_RUN, across - (seat % across), Math.ceil((count - done) / rowsADot));
      const dots = Array.from({ length }, (_, at) => Math.min((count - done) / rowsADot - at, 1));
      runs.push({
        key: `${path}/${place}/${done}`,
        class: place,
        row: null,
        caption: "",
        size: 1,
        dots,
        seat,
      });
      [seat, done] = [seat + length, done + length * rowsADot];
    }
  }
  return runs;
}
