// Draws a small tree's boxes and edges where Graphviz put them.
import { KeyedElements, append, classes, escape, one, setHtml } from "../../shared/dom.js";
import { fadeAway, translation } from "../motion.js";
import { RowLayer } from "./row_layer.js";
import { amountText, lookOf } from "./rows.js";
import { boxesOf, sum } from "./trays.js";
import { Viewport } from "./viewport.js";

const WIDEST_FLOW = 16;
const LOWEST_ANSWER = 30; // pixels below its question

/** @type {(view: View, path: string) => TreeNode} */
const nodeAt = (view, path) => /** @type {Tree} */ (view.scene.tree).nodes[path];

export class BoxPicture {
  /** @param {HTMLElement} pane @param {HTMLElement} stage */
  constructor(pane, stage) {
    const element = append(
      pane,
      `<div class="viewport"><div class="canvas"><svg aria-hidden="true"></svg><div></div></div></div>`,
    );
    const canvas = one(element, ".canvas");
    this.scale = append(element, `<span class="scale"></span>`);
    this.viewport = new Viewport(element, canvas);
    this.edges = new KeyedElements(one(canvas, "svg"));
    this.nodes = new KeyedElements(one(canvas, "div"));
    this.rowLayer = new RowLayer(append(canvas, "<div></div>"), stage, this.viewport);
  }

  /** @param {View} view @param {string | null} focus @param {string | undefined} way is the followed row's path */
  draw(view, focus, way) {
    const tree = view.boxes;
    const boxes = tree ? boxesOf(tree, view) : [];
    const rowsADot = boxes.length ? tree?.rowsADot : 0;
    setHtml(
      this.scale,
      rowsADot ? escape(view.say(rowsADot > 1 ? "dot" : "one_dot", { count: rowsADot })) : "",
    );
    this.scale.classList.toggle("is-left", Boolean(tree && tree.nodes[0].top[0] > tree.size[0] / 2));
    if (tree && boxes.length) this.viewport.fit(view, tree, boxes);
    for (const box of boxes) {
      this.#drawBox(view, box, box.node.path === focus);
      const parent = boxes.find(({ node }) => node.path === box.node.path.slice(0, -1));
      if (box.edge && parent) this.#drawEdge(view, box, parent, Boolean(way?.startsWith(box.node.path)));
    }
    for (const elements of [this.nodes, this.edges])
      elements.removeUnused(view.moves && tree ? fadeAway : undefined);
    this.rowLayer.draw(view, boxes, way);
  }

  /** @param {View} view @param {Box} box @param {boolean} isFocused */
  #drawBox(view, box, isFocused) {
    const { path, question } = box.node;
    const { letter, was, question: asked } = nodeAt(view, path);
    const element = this.nodes.use(`${path} ${box.kind === "question"}`, `<div data-node="${path}"></div>`);
    const isPruned = view.picture.tree === "pruning" && box.kind === "question" && asked?.isPruned;
    element.className = classes({
      node: true,
      [box.kind]: true,
      "in-hand": isFocused,
      tried: box.isTrial,
      pruned: isPruned,
      changed:
        !box.isTrial &&
        (box.kind === "question" ? was !== null && !asked?.isPruned : box.kind === "leaf" && was),
    });
    element.dataset.working = { question: "question", tray: "group", leaf: "leaf" }[box.kind];
    element.inert = box.isTrial;
    Object.assign(element.style, {
      transform: translation([box.left, box.top]),
      width: `${box.width}px`,
      height: `${box.height}px`,
    });
    const name =
      box.kind === "question"
        ? question?.lines.join(" ")
        : view.say(box.kind === "leaf" ? "leaf" : "group", { letter: `${letter}` });
    const cover = `<button type="button" class="cover" aria-label="${escape(name ?? "")}"></button>`;
    setHtml(element, cover + (box.kind === "question" ? questionHtml(view, box) : trayHtml(view, box)));
  }

  /** @param {View} view @param {Box} box @param {Box} parent @param {boolean} isOnWay */
  #drawEdge(view, box, parent, isOnWay) {
    const { path } = box.node;
    const spline = /** @type {Point[]} */ (box.edge);
    const tree = /** @type {BoxTree} */ (view.boxes);
    const flow = tree.rowsADot ? (WIDEST_FLOW * sum(box.counts)) / sum(tree.nodes[0].leaf.counts) : 1.5;
    const group = this.edges.use(path, `<g><path class="flow"/><path class="way"/></g>`);
    for (const line of group.children) line.setAttribute("d", `M${spline[0]}C${spline.slice(1).join(" ")}`);
    one(group, ".flow").style.strokeWidth = `${Math.max(flow, 1)}`;
    group.classList.toggle("on-way", isOnWay);

    const side = path.endsWith("y") ? 0 : 1;
    const answer = box.isTrial ? view.say(side ? "no" : "yes") : parent.node.question?.answers[side];
    const label = this.nodes.use(
      `${path}?`,
      `<div class="answer ${side ? "no" : "yes"}"><span></span></div>`,
    );
    // The label goes beside the edge, on its outer side, however steep it is.
    const [[fromX, fromY], [toX, toY]] = [spline[0], spline[3]];
    const [across, drop] = [toX - fromX, toY - fromY];
    const [share, length, out] = [
      Math.min(0.6, LOWEST_ANSWER / drop),
      Math.hypot(across, drop),
      side ? 1 : -1,
    ];
    const x = fromX + share * across + (out * (flow / 2 + 5) * drop) / length;
    const y = fromY + share * drop - (out * (flow / 2 + 9) * across) / length;
    const lowered = Math.max(0, fromY + 9 - y); // along the edge, until it is clear of the question above
    label.style.transform = translation([x + (lowered * across) / drop, y + lowered]);
    setHtml(one(label, "span"), escape(answer ?? ""));
  }
}

/** @param {View} view @param {Box} box */
function questionHtml(view, { node, isTrial }) {
  if (isTrial) return `<b>${escape(view.trial?.cut.question ?? "")}</b>`;
  const facts = view.beat === null ? node.question?.facts : [];
  return `<b>${node.question?.lines.map(escape).join("<br>")}</b>${facts?.map((fact) => `<p>${fact}</p>`).join("")}${wasHtml(view, node.path, node.question?.was ?? [])}`;
}

/** @type {(view: View, path: string, lines: string[]) => Html} */
const wasHtml = ({ scene }, path, lines) =>
  lines.length
    ? `<p class="earlier" data-do="changed" data-with="${scene.rows}/${path}">${lines.map(escape).join("<br>")}</p>`
    : "";

/** @param {View} view @param {Box} box */
function trayHtml(view, { node: { leaf, path }, kind, counts, facts, filled }) {
  const { letter, gist } = nodeAt(view, path);
  const { manifest } = view;
  const isStory = view.beat !== null;
  const tallies = counts.map((count, place) =>
    count
      ? `<span data-count="${count}"><i class="token" ${lookOf(manifest, place)}></i>${amountText(count, manifest.unit)}</span>`
      : "",
  );
  return [
    `<div style="height:${filled}px"></div>`,
    view.boxes?.rowsADot ? `<p class="counts">${tallies.join("")}</p>` : "",
    // The facts are about the weights that the tree was grown on, so reweighting hides them.
    ...(isStory || view.picture.showsNewWeights ? [] : facts.map((fact) => `<p>${fact}</p>`)),
    kind === "leaf" ? wasHtml(view, path, leaf.was) : "",
    kind === "leaf" ? `<p class="output">${isStory ? escape(gist) : leaf.output}</p>` : "",
    letter && !isStory && view.picture.tree !== "growing" ? `<i class="letter">${letter}</i>` : "",
  ].join("");
}
