// At the ending of a model of many trees, draws the new row's score as a running total. Each tree is a bar
// from the total before it to the total after it, and a click opens that tree.
import { append, clamp, escape, one, setHtml } from "../../shared/dom.js";

export class RunningTotal {
  /** @type {View | null} */
  #view = null;
  #round = 0;

  /** @param {HTMLElement} pane @param {(round: number) => void} openTree */
  constructor(pane, openTree) {
    this.element = append(
      pane,
      `<div class="totals"><p class="totals-head"><b></b><span></span></p><div class="totals-body"><span></span>
        <div class="totals-plot" role="slider" tabindex="0" aria-valuemin="1"><div></div><i hidden></i></div><span></span>
        <p class="totals-foot"></p></div></div>`,
    );
    const plot = (this.plot = one(this.element, ".totals-plot"));
    const roundAt = (/** @type {MouseEvent} */ { clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      return clamp(Math.ceil(((clientX - left) / width) * this.#count), 1, this.#count);
    };
    plot.onpointermove = (event) => this.#point(roundAt(event));
    plot.onpointerleave = plot.onblur = () => this.#point(0);
    plot.onfocus = () => this.#point(this.#round || 1);
    plot.onclick = (event) => event.detail < 2 && openTree(roundAt(event));
    plot.onkeydown = (event) => {
      const round = { ArrowLeft: this.#round - 1, ArrowRight: this.#round + 1, Home: 1, End: Infinity }[
        event.key
      ];
      if (event.key === "Enter") openTree(this.#round);
      if (round === undefined) return;
      event.preventDefault();
      this.#point(clamp(round, 1, this.#count));
    };
  }

  get #count() {
    return this.#view?.manifest.roundCount ?? 1;
  }

  /** @param {View} view */
  draw(view) {
    const { totals } = view.scene.sum;
    this.#view = view;
    if (!totals) return void (this.#round = 0);
    const { heights, earlier = [], changed = [] } = totals;
    const count = this.#count;
    // With two classes, a bar has the colour of the class that it moves the score towards.
    const [down, up] = view.manifest.classes.length === 2 ? view.manifest.classes : [];
    this.plot.style.cssText = up ? `--up:${up.colour};--down:${down.colour}` : "";
    const shown = [...heights, ...earlier.slice(0, count + 1)];
    const [low, high] = [Math.min(...shown), Math.max(...shown)];
    const y = (/** @type {number} */ height) =>
      high === low ? 50 : +(8 + (80 * (high - height)) / (high - low)).toFixed(2);
    const stairs = (/** @type {number[]} */ levels) =>
      `M0 ${y(levels[0])}${levels
        .slice(1, count + 1)
        .map((level, at) => `H${at + 0.5}V${y(level)}H${at + 1}`)
        .join("")}`;
    const bars = (/** @type {number} */ sign) =>
      heights
        .slice(1)
        .map((level, at) =>
          Math.sign(level - heights[at]) === sign
            ? `M${at + 0.1} ${y(heights[at])}h0.8V${y(level)}h-0.8z`
            : "",
        )
        .join("");
    const paths = {
      total: stairs(heights),
      up: bars(1),
      down: bars(-1),
      earlier: earlier.length ? stairs(earlier) : "",
      changed: changed.map((round) => `M${round - 0.95} 96h0.9v4h-0.9z`).join(""),
    };
    const drawing = Object.entries(paths).map(([name, path]) => `<path class="${name}" d="${path}"/>`);
    setHtml(
      one(this.plot, "div"),
      `<svg viewBox="0 0 ${count} 100" preserveAspectRatio="none" aria-hidden="true">${drawing.join("")}</svg>`,
    );
    [this.plot.previousElementSibling, this.plot.nextElementSibling].forEach((end, at) =>
      setHtml(
        /** @type {Element} */ (end),
        `<b style="--at:${y(heights[at * count])}">${totals.ends[at]}</b>`,
      ),
    );
    setHtml(one(this.element, ".totals-head b"), escape(totals.title));
    const key = [
      earlier.length && `<i class="dashes"></i>${escape(view.say("dashed"))}`,
      changed.length && `<i class="tick"></i>${escape(view.say("changed"))}`,
    ];
    setHtml(one(this.element, ".totals-head span"), key.filter(Boolean).join(" "));
    [this.plot.ariaLabel, this.plot.ariaValueMax] = [totals.title, `${count}`];
    this.#point(Math.min(this.#round, count));
  }

  /** @param {number} round is 0 for none */
  #point(round) {
    const [view, cursor] = [this.#view, one(this.plot, "i")];
    const names = view?.scene.sum.totals?.names;
    if (!view || !names) return;
    const key = view.manifest.classes.length > 2 ? "round_number" : "tree_number";
    const name = (/** @type {number} */ number) => view.say(key, { round: number });
    const step = view.say("totals_step", {
      tree: name(round || 1),
      before: names[(round || 1) - 1],
      after: names[round || 1],
    });
    [this.#round, cursor.hidden, this.plot.ariaValueNow, this.plot.ariaValueText] = [
      round,
      !round,
      `${round || 1}`,
      step,
    ];
    Object.assign(cursor.style, {
      left: `${(100 * (round - 1)) / this.#count}%`,
      width: `${100 / this.#count}%`,
    });
    const middle = round ? `<b>${escape(step)}</b>` : `<span>${escape(view.say("totals_hint"))}</span>`;
    setHtml(
      one(this.element, ".totals-foot"),
      `<span>${escape(name(1))}</span>${middle}<span>${escape(name(this.#count))}</span>`,
    );
  }
}
