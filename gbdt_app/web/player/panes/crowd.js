// The rows in the tree, and their journeys: from the table, down the edges, and into an output.
import { Cast, all, append, clamp, one, setHtml } from "../../shared/dom.js";
import { STAGGER, along, flit, holdBack, translation, travel } from "../motion.js";
import { factsOf, idOf, newTokenHtml, tokenHtml } from "./rows.js";
import { CAPTION } from "./trays.js";

const DOT_RADIUS = 3.8;

/** @typedef {Member & { path: string }} Seated */

export class Crowd {
  /** @type {{ manifest?: Manifest, seated: Seated[], boxes: Box[], rows: string, shows: Picture["tree"] }} */
  #before = { seated: [], boxes: [], rows: "", shows: "none" };

  /** @param {HTMLElement} layer @param {HTMLElement} stage @param {import("./camera.js").Camera} camera */
  constructor(layer, stage, camera) {
    this.layer = layer;
    this.stage = stage;
    this.camera = camera;
    this.cast = new Cast(layer);
  }

  /** @param {View} view @param {Box[]} boxes @param {string | undefined} way of the followed or the new row */
  draw(view, boxes, way) {
    const before = this.#before;
    /** @type {Seated[]} */
    const seated = boxes.flatMap(({ members, node }) =>
      members.map((member) => ({ ...member, path: node.path })),
    );
    const guest = guestOf(view, boxes, way, seated);
    if (guest) seated.push(guest);
    const isSameTree = before.rows === view.scene.rows;
    const keys = new Set(seated.map(({ key }) => key));
    const gone = before.seated.filter(({ key }) => !keys.has(key));

    this.layer.style.setProperty("--drop", `${((view.scene.tree?.slot[1] ?? 0) - CAPTION) / 2 - 1}px`);
    /** @type {Member[]} */
    const arriving = [];
    seated.forEach((member, at) => {
      const element = this.cast.call(member.key, `<div class="member"></div>`);
      setHtml(element, this.#html(view, member));
      element.style.transform = translation(member.at);
      element.style.setProperty("--size", `${member.size}`);
      if (!view.moves) return;
      const delay = (STAGGER * at) / seated.length;
      const from = before.seated.find(({ key }) => key === member.key) ?? takeKin(gone, member);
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
        // Captions in single file would be a blot.
        if (from.path !== member.path) all(element, "p").forEach((caption) => holdBack(caption, delay));
      } else if (!from && !before.boxes.length) {
        arriving.push(member);
        holdBack(element, delay);
      }
    });
    this.cast.dismiss();
    this.#flyWithTable(view, arriving, true);
    // Another table's rows have no seats in this one.
    if (view.moves && view.picture.tree === "none" && before.manifest === view.manifest)
      this.#flyWithTable(
        view,
        gone.filter(({ class: place }) => place >= 0),
        false,
      );
    const outputs = [before.shows, view.picture.tree].map((shows) => shows === "outputs");
    if (view.moves && isSameTree && view.beat === null && before.boxes.length && outputs[0] !== outputs[1]) {
      this.#gather(outputs[1] ? boxes : before.boxes, outputs[1]);
    }
    this.#before = {
      manifest: view.manifest,
      seated,
      boxes,
      rows: view.scene.rows,
      shows: view.picture.tree,
    };
  }

  /** @param {View} view @param {Member} member */
  #html(view, { key, row, class: place, caption, dots }) {
    if (key.startsWith("new")) return newTokenHtml(view);
    const { colour } = view.manifest.classes[place];
    const across = view.scene.tree?.slot[0] ?? 0;
    /** @type {(share: number, at: number) => Html} */
    const dot = (share, at) =>
      `<circle cx="${at * across}" r="${(DOT_RADIUS * Math.sqrt(share)).toFixed(3)}"/>`;
    if (row === null)
      return `<svg class="dots" fill="${colour}" aria-hidden="true">${dots.map(dot).join("")}</svg>`;
    return tokenHtml(view, row, place) + (view.beat === null && caption ? `<p>${caption}</p>` : "");
  }

  /** Panes clip what leaves them, so doubles make the journey. @param {View} view @param {Member[]} members @param {boolean} isComing */
  #flyWithTable(view, members, isComing) {
    if (!members.length) return;
    const table = one(this.stage, "[data-pane=table] .scroller");
    const [stage, pane] = [this.stage.getBoundingClientRect(), table.getBoundingClientRect()];
    // All are measured before any is added, so that the page is laid out once.
    const flights = members.map((member, at) => {
      const id = member.row === null ? null : idOf(view.manifest, member.row);
      const seat = table.querySelector(`.token[data-row="${id}"]`)?.getBoundingClientRect();
      const share = at / members.length;
      const y = seat
        ? clamp(seat.top + seat.height / 2, pane.top, pane.bottom)
        : pane.top + pane.height * (0.3 + 0.7 * share);
      const [toX, toY] = this.camera.onScreen(member.at);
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
      const double = append(this.stage, `<div class="member double" aria-hidden="true">${html}</div>`);
      flit(double, isComing ? points : points.reverse(), STAGGER * share);
    }
  }

  /** @param {Box[]} leaves @param {boolean} isForward */
  #gather(leaves, isForward) {
    for (const { members, left, top, width, height } of leaves) {
      for (const { at, caption } of members.filter((member) => member.caption)) {
        const text = caption.replace(/data-figure="[^"]*"/g, "");
        /** @type {Point[]} */
        const points = [at, [left + width / 2, top + height - 36]];
        flit(
          append(this.layer, `<div class="member gathering" aria-hidden="true"><p>${text}</p></div>`),
          isForward ? points : points.reverse(),
        );
      }
    }
  }
}

/** The new row, or a followed one that has no seat, waits at its leaf's corner. @param {View} view @param {Box[]} boxes @param {string | undefined} way @param {Seated[]} seated @returns {Seated | null} */
function guestOf(view, boxes, way, seated) {
  const box = boxes.find(
    ({ kind, node }) => (kind !== "question" || way === node.path) && way?.startsWith(node.path),
  );
  const row = view.picture.travels ? null : view.followed;
  if (!box || (row !== null && seated.some((member) => member.row === row))) return null;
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

/** Dots have no names, so a new one starts from any of its class that left a tray above or below. @param {Seated[]} gone @param {Seated} dot */
function takeKin(gone, dot) {
  const isKin = (/** @type {Seated} */ other) =>
    other.row === null &&
    other.class === dot.class &&
    (other.path.startsWith(dot.path) || dot.path.startsWith(other.path));
  if (dot.row !== null || dot.class < 0) return undefined;
  const kin = gone.filter(isKin);
  if (kin.length > 1) gone.splice(gone.indexOf(kin[0]), 1); // the last stays, as a split can make more runs
  return kin[0];
}

/** Points on the edges from one node down, or up, to another. @param {Box[]} boxes @param {string} from @param {string} to @returns {Point[]} */
function between(boxes, from, to) {
  if (from.length > to.length) return between(boxes, to, from).reverse();
  if (!to.startsWith(from)) return [];
  return [...to.slice(from.length)].flatMap((_, at) => {
    const edge = boxes.find(({ node }) => node.path === to.slice(0, from.length + at + 1))?.edge;
    return edge ? [0, 0.33, 0.67, 1].map((share) => along(edge, share)) : [];
  });
}
