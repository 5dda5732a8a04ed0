// Draws the settings, for the sidebar and for the stage. A new value shows at once, before the server has it.
import { all, append, escape, hit, one, setHtml } from "../shared/dom.js";

const KEYS_APART_MS = 400; // presses of an arrow key that are closer than this make one change
const TEXT = `<input type="text" autocomplete="off">`;
const INPUTS = {
  slider: `${TEXT}<div class="range"><i></i><input type="range" min="0"></div>`,
  number: TEXT,
  choice: "<select></select>",
  switch: `<div class="ways" role="group"></div>`,
};

export class SettingsPanel {
  /** @type {Map<string, Setting>} */
  #settings = new Map();

  /** @param {Element} parent @param {(action: Json) => number} send returns the action's serial number */
  constructor(parent, send) {
    this.send = send;
    this.element = append(
      parent,
      `<div class="lab-settings"><div data-group="main"></div>
        <details><summary></summary><div data-group="more"></div></details><div data-group="last"></div></div>`,
    );
  }

  /** @param {SettingsView} view @param {Control[]} controls are those of the view's to show */
  draw(view, controls = view.controls) {
    for (const [name, setting] of this.#settings) {
      if (controls.some((control) => control.name === name)) continue;
      setting.element.remove();
      this.#settings.delete(name);
    }
    for (const group of all(this.element, "[data-group]")) {
      const own = controls.filter((control) => control.group === group.dataset.group);
      own.forEach((control, at) => {
        const setting = this.#settings.get(control.name) ?? new Setting(control, view, this.send);
        this.#settings.set(control.name, setting);
        // Moving an element would take the focus from it, so one that is in its place is left there.
        if (group.children[at] !== setting.element) group.insertBefore(setting.element, group.children[at]);
        setting.draw(control, view);
      });
      (group.closest("details") ?? group).hidden = !own.length;
    }
    setHtml(one(this.element, "summary"), escape(view.words.more));
  }
}

class Setting {
  /** @type {{ serial: number, value: string | number } | null} */
  #unanswered = null;
  /** The reader is typing or dragging, and an answer from the server must not take that away. */
  #isInUse = false;
  #timer = 0;
  /** Names the drag in progress, whose values make one change together. @type {string | null} */
  #drag = null;
  /** @type {number[]} */
  #stops = [];

  /** @param {Control} control @param {SettingsView} view @param {(action: Json) => number} send */
  constructor(control, view, send) {
    this.control = control;
    this.view = view;
    this.send = send;
    const name = control.help
      ? `<button type="button" class="name" aria-expanded="false"></button>`
      : `<span class="name"></span>`;
    this.element = append(
      document.createElement("div"),
      `<div class="setting is-${control.kind}" data-setting="${control.name}">${name}${INPUTS[control.kind]}
        <p class="help" hidden></p><p class="refusal" role="alert"></p></div>`,
    );
    this.field = /** @type {HTMLInputElement | null} */ (this.element.querySelector("[type=text], select"));
    this.range = /** @type {HTMLInputElement | null} */ (this.element.querySelector("[type=range]"));
    this.element.onclick = (event) => {
      const way = hit(event, "[data-way]")?.dataset.way;
      if (way) this.#choose(way);
      else if (hit(event, "button.name") && event.detail < 2)
        this.#showHelp(one(this.element, ".help").hidden);
    };
    one(this.element, ".name").onblur = () => this.element.closest(".controls") && this.#showHelp(false);
    if (this.field) this.#listenToField(this.field);
    if (this.range) this.#listenToRange(this.range);
  }

  get #value() {
    return this.#unanswered ? this.#unanswered.value : this.control.value;
  }

  /** @param {boolean} isShown */
  #showHelp(isShown) {
    one(this.element, ".help").hidden = !isShown;
    one(this.element, ".name").ariaExpanded = `${isShown}`;
  }

  /** @param {HTMLInputElement} field */
  #listenToField(field) {
    // A slider cannot be unset, so emptying its field leaves it as it was.
    const commit = () => this.#choose(this.range && !field.value.trim() ? (this.#value ?? "") : field.value);
    if (this.range) field.inputMode = "decimal";
    field.onchange = commit;
    if (field.matches("select")) return;
    field.oninput = () => (this.#isInUse = true);
    field.onfocus = () => field.select();
    field.onblur = () => this.#isInUse && commit();
    field.onkeydown = (event) => {
      if (event.key === "Escape") this.#choose(this.#value ?? "");
      else if (event.key === "Enter" && !event.isComposing) commit();
    };
  }

  /** One drag is one change. Nothing is sent to a server until the slider is let go. @param {HTMLInputElement} range */
  #listenToRange(range) {
    let isKey = false;
    const commit = () => this.#isInUse && this.#choose(this.#stops[range.valueAsNumber]);
    range.onkeydown = () => void (isKey = true);
    range.onpointerdown = () => void (isKey = false);
    range.oninput = () => {
      this.#isInUse = true;
      clearTimeout(this.#timer);
      this.#showStop(range, range.valueAsNumber);
      if (this.field) this.field.value = `${this.#stops[range.valueAsNumber]}`;
      if (isKey) this.#timer = setTimeout(commit, KEYS_APART_MS);
      if (this.view.followsDrag) this.#drag ??= `${Math.random()}`;
      this.#followDrag();
    };
    range.onchange = () => isKey || commit();
    range.onpointerup = range.onblur = commit;
  }

  /** Sends one value at a time, so that the picture skips the values that it has no time for. */
  #followDrag() {
    if (this.#drag && this.range && !this.#unanswered) this.#offer(this.#stops[this.range.valueAsNumber]);
  }

  /** @param {string | number} value */
  #offer(value) {
    if (`${value}` === `${this.#value ?? ""}`) return;
    const serial = this.send({ do: "use_control", name: this.control.name, value, drag: this.#drag });
    this.#unanswered = { serial, value };
  }

  /** @param {string | number} value */
  #choose(value) {
    clearTimeout(this.#timer);
    this.#offer(value);
    [this.#isInUse, this.#drag] = [false, null];
    this.draw(this.control, this.view);
  }

  /** @param {Control} control @param {SettingsView} view */
  draw(control, view) {
    const { element, field, range } = this;
    const { label, code, options = [] } = control;
    /** @type {(key: string, value: unknown) => string} */
    const say = (key, value) => view.words[key].replace(/\{\w+\}/, () => `${value}`);
    [this.control, this.view] = [control, view];
    if (this.#unanswered && this.#unanswered.serial <= view.applied) this.#unanswered = null;
    if (control.refusal) this.#drag = null; // a value that was refused is not sent again
    const name = one(element, ".name");
    setHtml(name, `<span>${escape(label)}</span>${code ? `<small>${code}</small>` : ""}`);
    if (control.help) name.title = say("help", label);
    setHtml(one(element, ".help"), `${code ? `<small>${code}</small> ` : ""}${escape(control.help ?? "")}`);
    setHtml(one(element, ".refusal"), escape((!this.#unanswered && control.refusal) || ""));
    if (this.#isInUse) return this.#followDrag();
    if (control.kind === "choice")
      setHtml(
        one(element, "select"),
        options.map(([value, text]) => `<option value="${escape(value)}">${escape(text)}</option>`).join(""),
      );
    if (control.kind === "switch") {
      const ways = options.map(
        ([value, text]) =>
          `<button type="button" data-way="${value}" aria-pressed="${value === this.#value}">${escape(text)}</button>`,
      );
      setHtml(one(element, ".ways"), ways.join(""));
      one(element, ".ways").ariaLabel = label;
    }
    if (field) {
      const text = `${this.#value ?? ""}`;
      if (field.value !== text) field.value = text;
      [field.ariaLabel, field.placeholder] = [range ? say("typed", label) : label, view.words.not_set];
    }
    if (!range) return;
    const stops = (this.#stops = control.stops ?? []);
    const nearest = (/** @type {number} */ value) =>
      Math.max(
        stops.findLastIndex((stop) => stop <= value),
        0,
      );
    [range.max, range.ariaLabel] = [`${stops.length - 1}`, label];
    this.#showStop(range, (range.valueAsNumber = nearest(Number(this.#value))));
    const was = one(element, ".range i");
    [was.hidden, was.title] = [control.was === null, say("was", control.was)];
    was.style.setProperty("--at", `${nearest(control.was ?? 0) / (stops.length - 1)}`);
  }

  /** @param {HTMLInputElement} range @param {number} at */
  #showStop(range, at) {
    range.ariaValueText = `${this.#stops[at]}`;
    range.style.setProperty("--at", `${at / (this.#stops.length - 1)}`);
  }
}
