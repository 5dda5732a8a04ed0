// Draws the rows in the tree, and animates them from the table, down the edges, and into a leaf's output.
import { KeyedElements, all, append, clamp, one, setHtml } from "../../shared/dom.js";
import { STAGGER, along, travelOnce, hideDuringTravel, translation, travel } from "../motion.js";
import { factsOf, idOf, newTokenHtml, tokenHtml } from "./rows.js";
import { CAPTION } from "./trays.js";

const DOT_RADIUS = 3.8;

/** @typedef {Member & { path: string }} PlacedMember */

export class RowLayer {
  /** @type {{ manifest?: Manifest, placed: PlacedMember[], boxes: Box[], rows: string, shows: Picture["tree"] }} */
  #before = { placed: [], boxes: [], rows: "", shows: "none" };

  /** @param {HTMLElement} layer @param {HTMLElement} stage @param {import("./viewport.js").Viewport} viewport */
  constructor(layer, stage, viewport) {
    this.layer = layer;
    this.stage = stage;
    this.viewport = viewport;
    this.elements = new KeyedElements(layer);
  }

  /** @param {View} view @param {Box[]} boxes @param {string | undefined} way is the followed or new row's path */
  draw(view, boxes, way) {
    const before = this.#before;
    /** @type {PlacedMember[]} */
    const placed = boxes.flatMap(({ members, node }) =>
      members.map((member) => ({ ...member, path: node.path })),
    );
    const cornerToken = cornerTokenOf(view, boxes, way, placed);
    if (cornerToken) placed.push(cornerToken);
    const isSameTree = before.rows === view.scene.rows;
    const keys = new Set(placed.map(({ key }) => key));
    const gone = before.placed.filter(({ key }) => !keys.has(key));

    this.layer.style.setProperty("--drop", `${((view.boxes?.slot[1] ?? 0) - CAPTION) / 2 - 1}px`);
    /** @type {Member[]} */
    const arriving = [];
    placed.forEach((member, at) => {
      const element = this.elements.use(member.key, `<div class="member"></div>`);
      setHtml(element, this.#html(view, member));
      element.style.transform = translation(member.at);
      element.style.setProperty("--size", `${member.size}`);
      if (!view.moves) return;
      const delay = (STAGGER * at) / placed.length;
      const from = before.placed.find(({ key }) => key === member.key) ?? takeOrigin(gone, member);
      if (member.key.startsWith("new") && !from) {
        travel(element, [
          [boxes[0].left + boxes[0].width / 2, boxes[0].top],
          ...between(boxes, "", member.path),
          member.at,
        ]);
      } else if (from && `${from.at}` !== `${member.at}`) {
        const edges =
          isSameTree && !view.trial ? between([...boxes, ...before.boxes], from.path, member.path) : [];
        travel(element, [from.at, ...edges, member.at], delay);
        // Captions would overlap while the rows move along one edge.
        if (from.path !== member.path)
          all(element, "p").forEach((caption) => hideDuringTravel(caption, delay));
      } else if (!from && !before.boxes.length) {
        arriving.push(member);
        hideDuringTravel(element, delay);
      }
    });
    this.elements.removeUnused();
    this.#flyWithTable(view, arriving, true);
    // Another model's rows may not be in this table, so they do not fly back to it.
    if (view.moves && view.picture.tree === "none" && before.manifest === view.manifest) {
      const leaving = gone.filter((member) => member.class >= 0);
      this.#flyWithTable(view, leaving, false);
    }
    const outputs = [before.shows, view.picture.tree].map((shows) => shows === "outputs");
    if (view.moves && isSameTree && view.beat === null && before.boxes.length && outputs[0] !== outputs[1]) {
      this.#gather(outputs[1] ? boxes : before.boxes, outputs[1]);
    }
    this.#before = {
      manifest: view.manifest,
      placed,
      boxes,
      rows: view.scene.rows,
      shows: view.picture.tree,
    };
  }

  /** @param {View} view @param {Member} member */
  #html(view, { key, row, class: place, caption, dots }) {
    if (key.startsWith("new")) return newTokenHtml(view);
    const { colour } = view.manifest.classes[place];
    const across = view.boxes?.slot[0] ?? 0;
    /** @type {(share: number, at: number) => Html} */
    const dot = (share, at) =>
      `<circle cx="${at * across}" r="${(DOT_RADIUS * Math.sqrt(share)).toFixed(3)}"/>`;
    if (row === null)
      return `<svg class="dots" fill="${colour}" aria-hidden="true">${dots.map(dot).join("")}</svg>`;
    return tokenHtml(view, row, place) + (view.beat === null && caption ? `<p>${caption}</p>` : "");
  }

  /** Animates copies of the rows between the table and the tree, since a pane clips what leaves it.
   * @param {View} view @param {Member[]} members @param {boolean} isComing */
  #flyWithTable(view, members, isComing) {
    if (!members.length) return;
    const table = one(this.stage, "[data-pane=table] .scroller");
    const [stage, pane] = [this.stage.getBoundingClientRect(), table.getBoundingClientRect()];
    // All are measured before any is added, so that the page is laid out once.
    const flights = members.map((member, at) => {
      const id = member.row === null ? null : idOf(view.manifest, member.row);
      const inTable = table.querySelector(`.token[data-row="${id}"]`)?.getBoundingClientRect();
      const share = at / members.length;
      const y = inTable
        ? clamp(inTable.top + inTable.height / 2, pane.top, pane.bottom)
        : pane.top + pane.height * (0.3 + 0.7 * share);
      const [toX, toY] = this.viewport.onScreen(member.at);
      /** @type {Point[]} */
      const points = [
        [pane.left + view.em - stage.left, y - stage.top],
        [toX - stage.left, toY - stage.top],
      ];
      return {
        points,
        share,
        html: this.#html(view, { ...member, caption: "" }).replace(/data-row="\d+"/, ""),
      };
    });
    for (const { points, share, html } of flights) {
      const copy = append(this.stage, `<div class="member double" aria-hidden="true">${html}</div>`);
      travelOnce(copy, isComing ? points : points.reverse(), STAGGER * share);
    }
  }

  /** Animates the rows' captions into their leaf's output.
   * @param {Box[]} leaves @param {boolean} isForward */
  #gather(leaves, isForward) {
    for (const { members, left, top, width, height } of leaves) {
      for (const { at, caption } of members.filter((member) => member.caption)) {
        const text = caption.replace(/data-figure="[^"]*"/g, "");
        /** @type {Point[]} */
        const points = [at, [left + width / 2, top + height - 36]];
        travelOnce(
          append(this.layer, `<div class="member gathering" aria-hidden="true"><p>${text}</p></div>`),
          isForward ? points : points.reverse(),
        );
      }
    }
  }
}

/** Places the new row, or a followed row with no token in the tree, at its leaf's corner.
 * @param {View} view @param {Box[]} boxes @param {string | undefined} way @param {PlacedMember[]} placed @returns {PlacedMember | null} */
function cornerTokenOf(view, boxes, way, placed) {
  const box = boxes.find(
    ({ kind, node }) => (kind !== "question" || way === node.path) && way?.startsWith(node.path),
  );
  const row = view.picture.showsNewRow ? null : view.followed;
  if (!box || (row !== null && placed.some((member) => member.row === row))) return null;
  const key = row === null ? `new ${view.scene.rows}` : `guest ${row}`;
  const place = row === null ? -1 : (factsOf(view, row)?.class ?? 0);
  return {
    key,
    row,
    class: place,
    caption: "",
    size: 1,
    dots: [],
    path: box.node.path,
    at: [box.left + box.width - 10, box.top - 4],
  };
}

/** Dots have no identity, so a new run starts from any of its class that left a tray above or below.
 * @param {PlacedMember[]} gone @param {PlacedMember} dot */
function takeOrigin(gone, dot) {
  const isRelated = (/** @type {PlacedMember} */ other) =>
    other.row === null &&
    other.class === dot.class &&
    (other.path.startsWith(dot.path) || dot.path.startsWith(other.path));
  if (dot.row !== null || dot.class < 0) return undefined;
  const related = gone.filter(isRelated);
  if (related.length > 1) gone.splice(gone.indexOf(related[0]), 1); // the last stays, as a split can make more runs
  return related[0];
}

/** Returns points along the edges from one node down, or up, to another.
 * @param {Box[]} boxes @param {string} from @param {string} to @returns {Point[]} */
function between(boxes, from, to) {
  if (from.length > to.length) return between(boxes, to, from).reverse();
  if (!to.startsWith(from)) return [];
  return [...to.slice(from.length)].flatMap((_, at) => {
    const edge = boxes.find(({ node }) => node.path === to.slice(0, from.length + at + 1))?.edge;
    return edge ? [0, 0.33, 0.67, 1].map((share) => along(edge, share)) : [];
  });
}
