// The tree pane draws boxes and edges where Graphviz put them.
import { Camera } from "./camera.js";
import { RowLayer } from "./row_layer.js";
import { KeyedElements, append, classes, escape, one, setHtml } from "../../shared/dom.js";
import { fadeAway, translation } from "../motion.js";
import { factsOf, lookOf, pickedNode } from "./rows.js";
import { sumHtml } from "./sum.js";
import { boxesOf, sum } from "./trays.js";

const WIDEST_FLOW = 16;
const TOGGLE_EMS = 7;

export class TreePane {
  /** @param {HTMLElement} element @param {HTMLElement} stage */
  constructor(element, stage) {
    this.element = element;
    const viewport = append(
      element,
      `<div class="viewport"><div class="canvas"><svg aria-hidden="true"></svg><div></div></div></div>`,
    );
    const canvas = one(viewport, ".canvas");
    this.waiting = append(element, `<div class="no-tree"></div>`);
    const under = append(element, `<div class="under"><div class="sum"></div></div>`);
    append(element, `<span class="scale"></span>`);
    this.camera = new Camera(viewport, canvas, under);
    this.edges = new KeyedElements(one(canvas, "svg"));
    this.nodes = new KeyedElements(one(canvas, "div"));
    this.rowLayer = new RowLayer(append(canvas, "<div></div>"), stage, this.camera);
  }

  /** @param {View} view */
  draw(view) {
    const { scene, picture, say } = view;
    const { tree } = scene;
    const boxes = tree ? boxesOf(tree, picture, view.trial) : [];
    const followedWay = view.followed === null ? undefined : factsOf(view, view.followed)?.path;
    const way = picture.showsNewRow ? (picture.focus ?? "") : followedWay;
    const focus = pickedNode(view) ?? picture.focus;
    this.element.dataset.shows = picture.tree;
    this.element.classList.toggle("is-slim", Boolean(tree?.isSlim));
    this.element.classList.toggle("has-new-row", picture.showsNewRow);
    setHtml(this.waiting, picture.tree === "none" ? scene.noTree : "");
    this.element.classList.toggle("leans-right", Boolean(tree && tree.nodes[0].top[0] > tree.size[0] / 2));
    const rowsADot = boxes.length ? tree?.rowsADot : 0;
    const scale = rowsADot ? say(rowsADot > 1 ? "dot" : "one_dot", { count: rowsADot }) : "";
    setHtml(one(this.element, ".scale"), escape(scale));
    const shownPath = () => (view.shown.row === null ? null : factsOf(view, view.shown.row)?.path);
    this.camera.frame(view, boxes, focus ?? way ?? shownPath() ?? "");
    const room = view.sizeOf(this.element)[0] / view.em - (this.camera.toggle.hidden ? 0 : TOGGLE_EMS);
    setHtml(one(this.element, ".sum"), sumHtml(view, room));
    for (const box of boxes) {
      this.#drawBox(view, box, box.node.path === focus);
      const parent = boxes.find(({ node }) => node.path === box.node.path.slice(0, -1));
      if (box.edge && parent)
        this.#drawEdge(view, box, parent, !view.trial && Boolean(way?.startsWith(box.node.path)));
    }
    for (const elements of [this.nodes, this.edges]) elements.removeUnused(view.moves ? fadeAway : undefined);
    this.rowLayer.draw(view, boxes, view.trial ? undefined : way);
  }

  /** @param {View} view @param {Box} box @param {boolean} isFocused */
  #drawBox(view, box, isFocused) {
    const { path, leaf, question } = box.node;
    const element = this.nodes.use(`${path} ${box.kind === "question"}`, `<div data-node="${path}"></div>`);
    const isPruned = view.picture.tree === "pruning" && box.kind === "question" && question?.isPruned;
    element.className = classes({
      node: true,
      [box.kind]: true,
      "in-hand": isFocused,
      tried: box.isTrial,
      pruned: isPruned,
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
        : view.say(box.kind === "leaf" ? "leaf" : "group", { letter: `${leaf.letter}` });
    const cover = `<button type="button" class="cover" aria-label="${escape(name ?? "")}"></button>`;
    setHtml(element, cover + (box.kind === "question" ? questionHtml(view, box) : trayHtml(view, box)));
  }

  /** @param {View} view @param {Box} box @param {Box} parent @param {boolean} isOnWay */
  #drawEdge(view, box, parent, isOnWay) {
    const { path } = box.node;
    const spline = /** @type {Point[]} */ (box.edge);
    const tree = /** @type {Tree} */ (view.scene.tree);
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
    const lowest = tree.isSlim ? 15 : 30; // a slim tree's next questions are close below
    const [share, length, out] = [Math.min(0.6, lowest / drop), Math.hypot(across, drop), side ? 1 : -1];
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
  return `<b>${node.question?.lines.map(escape).join("<br>")}</b>${facts?.map((fact) => `<p>${fact}</p>`).join("")}`;
}

/** @type {(amount: number, unit: string) => Html} */
const amountText = (amount, unit) =>
  (amount < 0.5 ? "&lt;1" : Math.round(amount).toLocaleString("en")) + unit;

/** @param {View} view @param {Box} box */
function trayHtml(view, { node: { leaf }, kind, counts, facts, filled }) {
  const { manifest } = view;
  const isStory = view.beat !== null;
  const tallies = counts.map((count, place) =>
    count
      ? `<span data-count="${count}"><i class="token" ${lookOf(manifest, place)}></i>${amountText(count, manifest.unit)}</span>`
      : "",
  );
  return [
    `<div style="height:${filled}px"></div>`,
    view.scene.tree?.rowsADot ? `<p class="counts">${tallies.join("")}</p>` : "",
    // The facts are about the weights that the tree was grown on, so reweighting hides them.
    ...(isStory || view.picture.showsNewWeights ? [] : facts.map((fact) => `<p>${fact}</p>`)),
    kind === "leaf" ? `<p class="output">${isStory ? escape(leaf.gist) : leaf.output}</p>` : "",
    leaf.letter && !isStory && view.picture.tree !== "growing" ? `<i class="letter">${leaf.letter}</i>` : "",
  ].join("");
}
