// The player holds the reader's place in the lesson, and draws that step in the stage's four panes.
import { Bar } from "./bar.js";
import { roomFor } from "./panes/camera.js";
import { ChartPane } from "./panes/chart.js";
import { Cutter } from "./panes/cut.js";
import { append, clamp, one } from "../shared/dom.js";
import { listenToKeys } from "./keys.js";
import { PartCache } from "./parts.js";
import { afterPaint, prefersReducedMotion } from "./motion.js";
import { Plots } from "./panes/plots.js";
import { Pointing } from "./pointing.js";
import { Route } from "./route.js";
import { homeOf, idOf, rowOf } from "./panes/rows.js";
import { Sizes } from "./sizes.js";
import { TablePane } from "./panes/table.js";
import { TreePane } from "./panes/tree.js";
import { WorkingPane } from "./panes/working.js";

const BEAT_MS = 1700;
const NARROW = 680;
const MOST_SPARE = 6; // em
const PANES = ["table", "chart", "tree", "working"];

export class Player {
  position = 0;
  isGuessing = false;
  isPlaying = false;
  isOnline = true;
  em = 15;
  beat = 0;
  holdsBeat = false;
  /** @type {number | null} */
  followed = null;
  /** @type {string[]} */
  trail = [];
  /** @type {string | null} */
  why = null;
  /** @type {View | null} */
  view = null;
  /** Holds the step that was asked for, since a smaller model may have only one near it. */
  #asked = "";
  #isSeeking = true;
  #size = "";
  #timer = 0;
  #lifetime = new AbortController();
  #sizes = new Sizes(() => this.draw());

  /** @param {HTMLElement} parent @param {Host} host @param {Parts} parts @param {Bookmark} bookmark */
  constructor(parent, host, parts, bookmark) {
    this.host = host;
    this.hidesResults = host.hidesResults;
    const panes = PANES.map((name) => `<section data-pane="${name}"></section>`).join("");
    this.root = append(parent, `<div class="lab-stage" role="group"><div class="panes">${panes}</div></div>`);
    this.usualRoom = append(one(this.root, ".panes"), `<div class="usual-room"></div>`);
    this.cache = new PartCache(parts, !host.ask);
    this.route = new Route(this.cache.manifest);
    this.plots = new Plots(host, () => this.draw());
    this.cutter = new Cutter(
      () => this.draw(),
      ({ column, test, value, blankIsYes }) =>
        host.act?.({ do: "force", column, test, value, blank_is_yes: blankIsYes }),
    );
    this.bar = new Bar(this);
    this.panes = [
      new TablePane(one(this.root, "[data-pane=table]"), () => this.draw()),
      new ChartPane(one(this.root, "[data-pane=chart]"), this.plots, () => this.draw()),
      new TreePane(one(this.root, "[data-pane=tree]"), this.root),
      new WorkingPane(one(this.root, "[data-pane=working]"), this.cutter, this.plots, host.note ?? ""),
    ];
    this.pointing = new Pointing(this);
    listenToKeys(this, this.#lifetime.signal);
    const sizes = new ResizeObserver(() => this.fit() && this.draw(false));
    sizes.observe(this.root);
    this.#lifetime.signal.addEventListener("abort", () =>
      [sizes, this.#sizes.watcher].forEach((each) => each.disconnect()),
    );
    this.fit();
    this.seek(bookmark);
  }

  /** Switches to another model, at the same step. @param {Parts} parts */
  replace(parts) {
    this.cache = new PartCache(parts, false);
    this.route = new Route(this.cache.manifest);
    this.#isSeeking = true;
    this.trail = this.trail.filter((key) => key.startsWith("figure/"));
    this.cutter.reset();
  }

  /** @param {Bookmark} bookmark */
  seek({ step, row, why }) {
    [this.#asked, this.#isSeeking, this.why, this.trail] = [step, true, why, []];
    this.followed = row === null ? null : rowOf(this.cache.manifest, row);
    this.isPlaying = this.holdsBeat = false;
    this.isGuessing = this.hidesResults;
    this.beat = 0;
    this.draw();
  }

  /** @param {number} position */
  go(position, isGuessing = false) {
    if (this.#isSeeking) return;
    const target = clamp(position, 0, this.route.last);
    if (target === this.position) return;
    [this.position, this.isGuessing, this.#asked] = [target, isGuessing && this.hidesResults, ""];
    [this.trail, this.why, this.beat, this.holdsBeat] = [[], null, 0, false];
    this.cutter.reset();
    this.#stopTimer();
    this.draw();
  }

  next() {
    if (!this.view?.isGuessing || this.view.position !== this.position)
      return this.go(this.position + 1, true);
    this.isGuessing = false;
    this.draw();
  }

  togglePlay() {
    this.isPlaying = !this.isPlaying;
    this.#stopTimer();
    this.position = this.view?.position ?? this.position; // start from the step on screen, not one still loading
    if (this.isPlaying)
      this.go(this.position === this.route.last ? 0 : this.route.played(this.position).next);
    this.draw();
  }

  toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen?.();
  }

  draw(moves = true) {
    const { cache, host } = this;
    if (this.#lifetime.signal.aborted) return;
    cache.missing.clear();
    if (this.#isSeeking) this.#findAsked();
    const view = this.#isSeeking ? null : this.#buildView(!moves || this.view === null);
    if (view) {
      this.view = view;
      this.#paint(view);
      this.#asked ||= view.step.place;
      const row = this.followed === null ? null : idOf(view.manifest, this.followed);
      host.moved?.({ step: this.#asked, row, why: view.why });
      this.#schedule(view);
    } else if (!this.isOnline && this.view && !this.#isSeeking) {
      [this.position, this.isPlaying] = [this.view.position, false];
      return void this.draw();
    }
    this.bar.showStatus(!this.isOnline ? "offline" : view ? "" : "loading");
    if (cache.missing.size) host.ask?.([...cache.missing]);
    else if (view) afterPaint(() => this.#prefetch());
  }

  destroy() {
    this.#lifetime.abort();
    this.#stopTimer();
    this.plots.close(this.root);
    this.root.remove();
  }

  #findAsked() {
    const at = /** @type {{ scene: string, step: number } | undefined} */ (
      this.cache.part(`at/${this.#asked}`)
    );
    if (at === undefined) return;
    const scene = this.route.scenes.find(({ key }) => key === at?.scene);
    this.position = scene ? scene.first + at.step : 0;
    this.#isSeeking = false;
  }

  /** @param {boolean} isFresh is true if there is no picture to animate from @returns {View | null} */
  #buildView(isFresh) {
    const moves = !isFresh && !prefersReducedMotion();
    const { manifest, part, say } = this.cache;
    const { key, first } = this.route.sceneAt(this.position);
    const scene = this.cache.scene(key);
    if (!scene) return null;
    const step = scene.steps[this.position - first];
    const guess = this.isGuessing ? step.guess : undefined;
    const beat = step.beats.length ? this.beat : null;
    // The story's later beats show the very tree that the class is to guess.
    const told = step.beats[this.hidesResults ? Math.min(this.beat, 1) : this.beat];
    const picture = { ...(guess ?? told ?? step).picture };
    // The update's residuals are the answer to the next step's question.
    if (this.hidesResults && picture.showsChange) {
      picture.columns = picture.columns.filter((column) => !/^(residual|gap)/.test(column));
    }
    const figure = this.trail.at(-1)?.match(/^figure\/(.*)/)?.[1];
    const home = figure ? homeOf(manifest, figure) : null;
    /** @type {View} */
    const view = {
      ...{ manifest, scene, step, picture, beat, part, say, moves },
      ...{ position: this.position, followed: this.followed, trail: this.trail, isGuessing: Boolean(guess) },
      why: !guess && step.whys.some(({ name }) => name === this.why) ? this.why : null,
      shown: { row: home?.row ?? this.followed ?? picture.row, column: home?.column ?? null },
      trial: null,
      canAct: Boolean(this.host.act),
      em: this.em,
      spare: MOST_SPARE * this.em,
      sizeOf: (element) => this.#sizes.of(element, !isFresh),
    };
    this.cutter.tryOn(view);
    return view;
  }

  /** @param {View} view */
  #paint(view) {
    const { root } = this;
    const main = (view.step.beats[this.beat] ?? view.step).stress;
    const isScrolledPast =
      root.matches(".is-narrow") &&
      root.dataset.step &&
      root.dataset.step !== view.step.place &&
      root.getBoundingClientRect().top < 0;
    if (isScrolledPast) root.scrollIntoView();
    if (root.lang !== view.manifest.language) root.lang = view.manifest.language; // it restyles everything
    root.ariaLabel = view.say("stage");
    Object.assign(root.dataset, { step: view.step.place, main, stress: view.why ? "working" : main });
    root.classList.toggle("is-still", !view.moves);
    root.classList.toggle("is-story", view.beat !== null);
    const about = view.step.whys.find(({ name }) => name === view.why)?.about;
    if (about) root.dataset.why = about;
    else delete root.dataset.why;
    const rows = view.manifest.hasTokens ? Math.min(view.manifest.rowCount, 10) : 6.4;
    root.style.setProperty("--rows", `${rows}`);
    this.bar.draw(view);
    this.#makeRoom(view);
    for (const pane of this.panes) {
      pane.element.ariaLabel = view.say(`pane.${pane.element.dataset.pane}`);
      pane.draw(view);
    }
    this.pointing.light(view);
  }

  /** At a step about a tree that is too large for its pane, the working takes the chart's place.
   * @param {View} view */
  #makeRoom(view) {
    const { root } = this;
    const { tree } = view.scene;
    const isAboutTree = view.why
      ? root.dataset.why === "node"
      : view.step.stress === "tree" && view.beat === null;
    const wanted = tree && isAboutTree && !root.matches(".is-narrow") ? roomFor(tree) : [0, 0];
    const room = view.sizeOf(this.usualRoom);
    const isLarge = room.some((side, at) => side < wanted[at]);
    if (!isLarge) view.spare = Math.min(view.spare, room[1] - wanted[1]);
    const width = isLarge ? `${wanted[0]}px` : "";
    if (width === root.style.getPropertyValue("--tree")) return;
    root.style.setProperty("--tree", width);
    root.classList.toggle("has-large-tree", isLarge);
    view.sizeOf = (element) => this.#sizes.of(element, false); // rows must fly to where the tree now is
  }

  #prefetch() {
    if (this.#isSeeking || this.#lifetime.signal.aborted) return;
    const { route, position } = this;
    const played = this.isPlaying ? [route.sceneAt(route.played(position).next)] : [];
    for (const { key } of [route.sceneAt(position), ...played, ...route.around(position)]) {
      this.cache.prepare(key, this.followed);
      // Each request asks for one scene, so that a click never waits behind many.
      if (this.cache.missing.size) return this.host.ask?.([...this.cache.missing]);
    }
  }

  /** Sets the timer for Play's next step, or for the opening story's next beat. @param {View} view */
  #schedule(view) {
    this.isPlaying &&= this.position < this.route.last;
    const beats = view.step.beats.length;
    if (this.#timer) return;
    if (this.isPlaying) {
      const { next, wait } = this.route.played(this.position);
      this.#after(wait, () => this.isPlaying && this.go(next));
    } else if (beats && !this.holdsBeat && !prefersReducedMotion()) {
      this.#after(this.beat + 1 < beats ? BEAT_MS : 2 * BEAT_MS, () => {
        if (!this.holdsBeat) this.beat = (this.beat + 1) % beats;
        this.draw();
      });
    }
  }

  /** @param {number} wait @param {() => unknown} action */
  #after(wait, action) {
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      action();
    }, wait);
  }

  #stopTimer() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }

  /** Scales the font to the stage, and says whether the stage's size changed. */
  fit() {
    const { clientWidth: width, clientHeight: height } = this.root;
    const isNarrow = width < NARROW;
    const size = `${width} ${isNarrow || height}`;
    if (size === this.#size) return false;
    this.#size = size;
    this.em = isNarrow ? 15 : Math.max(15, Math.floor(Math.min(width / 64, height / 38)));
    this.root.style.fontSize = `${this.em}px`;
    this.root.classList.toggle("is-narrow", isNarrow);
    return true;
  }
}
