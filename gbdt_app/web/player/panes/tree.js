// The tree pane: a tree as boxes or on its side, above the sum of the trees so far.
import { append, setHtml } from "../../shared/dom.js";
import { BoxPicture } from "./boxes.js";
import { LinePicture } from "./lines.js";
import { factsOf, pickedNode } from "./rows.js";
import { sumHtml } from "./sum.js";
import { RunningTotal } from "./running_total.js";

export class TreePane {
  /** @param {HTMLElement} element @param {HTMLElement} stage @param {(round: number) => void} openTree */
  constructor(element, stage, openTree) {
    this.element = element;
    this.boxes = new BoxPicture(element, stage);
    this.lines = new LinePicture(element);
    this.waiting = append(element, `<div class="no-tree"></div>`);
    this.sum = append(append(element, `<div class="under"></div>`), `<div class="sum"></div>`);
    this.total = new RunningTotal(element, openTree);
  }

  /** @param {View} view */
  draw(view) {
    const { scene, picture } = view;
    const followedWay = view.followed === null ? undefined : factsOf(view, view.followed)?.path;
    const way = view.trial ? undefined : picture.showsNewRow ? (picture.focus ?? "") : followedWay;
    const focus = pickedNode(view) ?? picture.focus;
    const form = scene.sum.totals ? "totals" : view.boxes || !scene.tree ? "boxes" : "lines";
    Object.assign(this.element.dataset, { shows: picture.tree, form });
    this.element.classList.toggle("has-new-row", picture.showsNewRow);
    setHtml(this.waiting, picture.tree === "none" ? scene.noTree : "");
    setHtml(this.sum, scene.sum.totals ? "" : sumHtml(view, view.sizeOf(this.element)[0] / view.em));
    this.boxes.draw(view, focus, way);
    this.lines.draw(view, focus, way);
    this.total.draw(view);
  }
}
