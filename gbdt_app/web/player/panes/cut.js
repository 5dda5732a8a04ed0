// Lets the reader try a split of their own, by dragging, typing or picking. Every gain comes from Python.
import { append, clamp, classes, escape, hit, one, setHtml } from "../../shared/dom.js";
import { tokenHtml } from "./rows.js";

const TOKEN = 1.55; // em
const SMALLEST_TOKEN = 0.7;

/** Returns NaN unless the text is plainly a number, a time, or a date with its year first.
 * @param {string} typed @param {Cuts["kind"]} kind */
function read(typed, kind) {
  const text = typed.normalize("NFKC").trim().replace("−", "-");
  if (kind === "time") {
    const [, minus, hours, minutes, seconds] =
      text.match(/^(-?)(\d{1,7}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/) ?? [];
    return (minus ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds ?? 0));
  }
  if (kind !== "date") return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i.test(text) ? Number(text) : NaN;
  const [, day, time] = text.match(/^(\d{4}-\d\d-\d\d)(?:[ T](.+))?$/) ?? [];
  return Date.parse(`${day}T${time ?? "00:00"}Z`) / 1000;
}

export class Cutter {
  /** @type {number | null} */
  column = null;
  /** "Use my cut" forces this question, which is always the one on screen.
   * @type {(Question & { column: number }) | null} */
  question = null;
  /** @type {Cut | null} */
  #chosen = null;
  /** @type {string | null} */
  #typed = null;
  /** @type {{ cuts: Cuts, cut: Cut | null, problem: string } | null} */
  #now = null;
  #isWanted = false;
  #stretch = { values: [0], share: 0 };

  /** @param {() => void} redraw @param {(question: Json) => void} force */
  constructor(redraw, force) {
    this.force = force;
    this.redraw = redraw;
    this.element = append(
      document.createElement("div"),
      `<div class="cutter"><div class="choice"><b></b><select></select><label>≤ <input type="text" autocomplete="off"></label>
        <span class="verdict" aria-live="polite"></span></div>
        <div class="track"><div class="spots" aria-hidden="true"></div><div class="handle" role="slider" tabindex="0"></div></div>
        <div class="chips"></div></div>`,
    );
    this.select = /** @type {HTMLSelectElement} */ (one(this.element, "select"));
    this.input = /** @type {HTMLInputElement} */ (one(this.element, "input"));
    this.track = one(this.element, ".track");
    this.handle = one(this.element, ".handle");
    this.select.onchange = () => {
      this.pickColumn(Number(this.select.value));
      redraw();
    };
    this.input.oninput = () => {
      [this.#typed, this.#chosen] = [this.input.value, this.#now?.cut ?? this.#chosen];
      redraw();
    };
    this.input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      this.use();
      redraw();
    };
    this.track.onpointerdown = (event) => {
      this.track.setPointerCapture(event.pointerId);
      this.#dragTo(event);
    };
    this.track.onpointermove = (event) =>
      this.track.hasPointerCapture(event.pointerId) && this.#dragTo(event);
    // A quick drag would count as a fling, and the next tap would only stop it.
    this.track.addEventListener("touchmove", (event) => event.preventDefault());
    this.handle.onkeydown = (event) => this.#nudge(event);
    one(this.element, ".chips").onclick = (event) =>
      this.#choose(this.#now?.cuts.cuts[Number(hit(event, "[data-cut]")?.dataset.cut)]);
  }

  reset() {
    this.column = this.#chosen = this.#typed = this.#now = null;
    this.#isWanted = false;
  }

  /** Forces the cut on screen as soon as it is known to be possible. */
  use() {
    this.#isWanted = true;
  }

  /** @param {number} column */
  pickColumn(column) {
    this.reset();
    this.column = column;
  }

  /** Puts the reader's cut into a view, before it is drawn. @param {View} view */
  tryOn(view) {
    const own = view.isGuessing ? undefined : view.step.cuts;
    this.#now = this.question = null;
    if (!own) return;
    const site = `${view.scene.rows}/${own.path}`;
    const column = this.column ?? (own.isSparse ? own.column : null);
    const cuts =
      (column === null ? null : /** @type {Cuts | undefined} */ (view.part(`cuts/${site}/${column}`))) ?? own;
    const best = cuts.cuts.find(({ isMade }) => isMade) ?? cuts.cuts.toSorted((a, b) => b.share - a.share)[0];
    /** @type {Cut | null} */
    let cut = this.#chosen ?? best ?? null;
    let problem = cut ? "" : view.say("cut.none");
    /** @type {Question | null} */
    let question = cut?.isMade ? null : cut;
    if (this.#typed !== null && this.#typed !== cut?.typed) {
      const [value, blankIsYes] = [read(this.#typed, cuts.kind), Boolean(cut?.blankIsYes)];
      const key = `cut/${site}/${cuts.column}/${value}/${blankIsYes ? "yes" : "no"}`;
      const typed = Number.isNaN(value)
        ? { refusal: view.say(`cut.unreadable_${cuts.kind}`) }
        : /** @type {Cut | { refusal: string } | undefined} */ (view.part(key));
      problem = !typed ? view.say("loading") : "refusal" in typed ? typed.refusal : "";
      question =
        typed && ("refusal" in typed || typed.isMade) ? null : { test: "at_most", value, blankIsYes };
      if (typed) cut = "refusal" in typed ? null : typed;
    }
    this.question = question && {
      column: cuts.column,
      test: question.test,
      value: question.value,
      blankIsYes: question.blankIsYes,
    };
    this.#now = { cuts, cut, problem };
    if (this.#isWanted && problem !== view.say("loading")) {
      this.#isWanted = false;
      if (this.question && view.canChange && view.mayCut) this.force(this.question);
    }
    view.picture.asked = cuts.column;
    if (cut && !cut.isMade) view.trial = { path: cuts.path, cut };
  }

  /** @param {View} view @param {boolean} isShown */
  draw(view, isShown) {
    const { element, select, input, handle } = this;
    element.hidden = !isShown;
    if (!isShown || !this.#now) return;
    const { cuts, cut, problem } = this.#now;
    const { say, manifest } = view;
    const thresholds = this.#thresholds();
    setHtml(one(element, ".choice b"), escape(say("cut.try")));
    const isOffered = (/** @type {number} */ column) =>
      view.canAct || column === cuts.column || view.part(`cuts/${view.scene.rows}/${cuts.path}/${column}`);
    const options = manifest.columns.map((name, column) =>
      isOffered(column) ? `<option value="${column}">${escape(name)}</option>` : "",
    );
    setHtml(select, options.join(""));
    select.value = `${this.column ?? cuts.column}`;
    select.ariaLabel = say("cut.column");
    input.ariaLabel = say("cut.threshold");
    handle.ariaLabel = say("cut.drag");
    one(element, "label").hidden = !thresholds.length || cut?.test === "is_blank";
    input.readOnly = !view.canAct;
    input.size = cuts.kind === "number" ? 5 : 10;
    if (this.#typed === null) input.value = cut?.typed ?? "";
    const verdict = escape(
      say(cut?.isBest ? "cut.is_best" : "cut.against", { gain: "{gain}", best: "{best}" }),
    );
    const filled = verdict.replace("{gain}", () => cut?.gain ?? "").replace("{best}", () => cuts.best.gain);
    setHtml(one(element, ".verdict"), problem ? escape(problem) : filled);
    one(element, ".verdict").classList.toggle("is-best", !problem && Boolean(cut?.isBest));

    this.track.hidden = !thresholds.length;
    const sorted = manifest.hasTokens ? cuts.spots.toSorted((first, second) => first[2] - second[2]) : [];
    const size = this.#spread(sorted, view.sizeOf(one(element, ".spots")), TOKEN * view.em);
    const tokens = sorted.map(
      ([row, place, value, height], rank) =>
        `<div class="member" style="--size:${size};--at:${this.#shareOf(value, rank)};--height:${height}">${tokenHtml(view, row, place)}</div>`,
    );
    const dots = (manifest.hasTokens ? [] : manifest.classes).map(({ colour }, place) => {
      const own = cuts.spots
        .filter((spot) => spot[1] === place)
        .map(([, , value, height]) => `M${this.#shareOf(value)} ${0.85 - 0.7 * height}h0`);
      return `<path class="rows" stroke="${colour}" d="${own.join("")}"/>`;
    });
    const gains = thresholds.map(({ value, share }) => `M${this.#shareOf(value)} 1V${0.97 - 0.85 * share}`);
    const drawing = `<svg viewBox="0 0 1 1" preserveAspectRatio="none"><path d="${gains.join("")}"/>${dots.join("")}</svg>`;
    const ends = cuts.endNames
      .map((name) => `<span>${escape(name)}</span>`)
      .join(`<span>${escape(say("cut.legend"))}</span>`);
    setHtml(one(element, ".spots"), `${drawing}${tokens.join("")}<p>${ends}</p>`);
    handle.hidden = cut?.test !== "at_most";
    handle.style.setProperty("--at", `${this.#shareOf(cut?.value ?? 0)}`);
    [handle.ariaValueMin, handle.ariaValueMax] = cuts.ends.map(String);
    [handle.ariaValueNow, handle.ariaValueText] = [`${cut?.value}`, cut?.question ?? ""];
    setHtml(one(element, ".chips"), this.#chipsHtml(view, cuts, cut));
  }

  /** Returns buttons for a column's categories, or for where its blanks go.
   * @param {View} view @param {Cuts} cuts @param {Cut | null} cut */
  #chipsHtml({ say }, cuts, cut) {
    /** @type {(each: Cut | undefined, label: string, isOn: boolean) => Html} */
    const chip = (each, label, isOn) =>
      each
        ? `<button type="button" class="${classes({ gauge: cuts.kind === "category" })}" style="--share:${each.share}" data-cut="${cuts.cuts.indexOf(each)}" aria-pressed="${isOn}">${escape(label)}</button>`
        : "";
    if (cuts.kind === "category")
      return cuts.cuts.map((each) => chip(each, `= ${each.typed}`, each.value === cut?.value)).join("");
    if (!cuts.hasBlanks) return "";
    const sides = [true, false].map((isYes) => {
      const nearest = nearestOf(
        cuts.cuts.filter(({ test, blankIsYes }) => test === "at_most" && blankIsYes === isYes),
        cut?.value ?? 0,
      );
      return chip(
        nearest,
        say(isYes ? "cut.blanks_yes" : "cut.blanks_no"),
        cut?.test === "at_most" && cut.blankIsYes === isYes,
      );
    });
    const blanksAlone = cuts.cuts.find(({ test }) => test === "is_blank");
    const alone = chip(blanksAlone, say("cut.blanks_alone"), cut?.test === "is_blank");
    return escape(say("cut.blanks")) + sides.join("") + alone;
  }

  /** Returns the cuts that the handle stops at. */
  #thresholds() {
    const { cuts, cut } = this.#now ?? {};
    const found = cuts?.cuts.filter(({ test }) => test === "at_most") ?? [];
    const alike = found.filter(({ blankIsYes }) => blankIsYes === (cut ?? found[0]).blankIsYes);
    return cuts?.hasBlanks && alike.length ? alike : found;
  }

  /**
   * Where tokens would hide each other, the axis is stretched between them, so each has a place of its own
   * and every cut still falls between the right two. Returns the scale at which they fit.
   * @param {Cuts["spots"]} sorted @param {Point} room @param {number} token is its width in pixels
   */
  #spread(sorted, [width, height], token) {
    this.#stretch = { values: sorted.map((spot) => spot[2]), share: 0 };
    const points = sorted.map(([, , value, up]) => [this.#shareOf(value) * width, up * (height - token)]);
    const collide = points.some(([x, y], at) =>
      points.slice(at + 1).some((other) => other[0] - x < token && Math.abs(other[1] - y) < token),
    );
    const needed = collide ? ((sorted.length - 1) * token) / (width || 1) : 0;
    this.#stretch.share = Math.min(needed, 1);
    return clamp(1 / needed, SMALLEST_TOKEN, 1);
  }

  /** @param {number} value @param {number} [rank] is a token's place in the order; a cut falls between two */
  #shareOf(value, rank) {
    const [[low, high], { values, share }] = [this.#now?.cuts.ends ?? [], this.#stretch];
    const inOrder = (rank ?? values.filter((each) => each <= value).length - 0.5) / (values.length - 1 || 1);
    return clamp((1 - share) * ((value - low) / (high - low || 1)) + share * inOrder, 0, 1);
  }

  /** @param {Cut | undefined} cut */
  #choose(cut) {
    if (!cut || !this.#now || (cut === this.#now.cut && this.#typed === null)) return;
    [this.#chosen, this.#typed, this.column] = [cut, null, this.#now.cuts.column];
    this.redraw();
  }

  /** @param {PointerEvent} event */
  #dragTo(event) {
    const { left, width } = one(this.track, ".spots").getBoundingClientRect();
    const away = (/** @type {Cut} */ cut) =>
      Math.abs(left + width * this.#shareOf(cut.value) - event.clientX);
    this.#choose(this.#thresholds().toSorted((first, second) => away(first) - away(second))[0]);
  }

  /** @param {KeyboardEvent} event */
  #nudge(event) {
    const [thresholds, value] = [this.#thresholds(), this.#now?.cut?.value ?? 0];
    const above = thresholds.find((cut) => cut.value > value);
    const below = thresholds.findLast((cut) => cut.value < value);
    /** @type {Record<string, Cut | undefined>} */
    const moves = {
      ArrowRight: above,
      ArrowUp: above,
      ArrowLeft: below,
      ArrowDown: below,
      Home: thresholds[0],
      End: thresholds.at(-1),
    };
    if (event.key in moves) event.preventDefault();
    this.#choose(moves[event.key]);
  }
}

/** @param {Cut[]} cuts @param {number} value */
function nearestOf(cuts, value) {
  return cuts.toSorted((a, b) => Math.abs(a.value - value) - Math.abs(b.value - value))[0];
}
