// Draws the widgets of `session/pages/`. Elements are reused, so that a redraw takes no focus and no typed text.
import { all, append, escape, hit, one, setHtml } from "../shared/dom.js";

/** @typedef {{ act(action: Json): void, go(page: string): void, fill(slot: string, element: HTMLElement): void }} Actions */

/** @type {WeakMap<Element, { id: string, widget: Widget }>} */
const drawn = new WeakMap();
/** @type {Record<string, string>} */
const FIELDS = {
  select: "<select></select>",
  text: `<input type="text" maxlength="255" autocomplete="off">`,
  words: `<input type="text" autocomplete="off">`,
  number: `<input type="number" step="any">`,
  slider: `<input type="range"><output></output>`,
  toggle: `<input type="checkbox">`,
};

/** @param {Widget} widget */
function shell({ type, kind }) {
  if (type === "Heading") return `<div class="lab-heading"><h2></h2></div>`;
  if (type === "Button" || type === "PageLink")
    return `<button type="button" class="widget-button"></button>`;
  if (type === "Panel") return `<details><summary></summary><div class="widget-column"></div></details>`;
  if (type !== "Input") return `<div class="widget-${type.toLowerCase()}"></div>`;
  if (kind === "pills") return `<div class="widget-pills" role="group"></div>`;
  return `<label class="widget-field is-${kind}"><span></span>${FIELDS[kind]}</label>`;
}

/** @param {HTMLElement} parent @param {Widget[]} widgets @param {Actions} actions */
export function drawWidgets(parent, widgets, actions) {
  const ids = widgets.map(({ type, key, kind }, at) => `${type} ${kind} ${key ?? at}`);
  const old = new Map([...parent.children].map((child) => [drawn.get(child)?.id, child]));
  for (const [id, child] of old) if (!ids.includes(id ?? "")) child.remove();
  widgets.forEach((widget, at) => {
    const element = /** @type {HTMLElement} */ (old.get(ids[at]) ?? append(parent, shell(widget)));
    if (parent.children[at] !== element) parent.insertBefore(element, parent.children[at]);
    const before = drawn.get(element)?.widget;
    drawn.set(element, { id: ids[at], widget });
    if (widget.key) element.dataset.key = widget.key;
    draw(element, widget, before, actions);
  });
}

/** @param {HTMLElement} element @param {Widget} widget @param {Widget | undefined} before @param {Actions} actions */
function draw(element, widget, before, actions) {
  const { type, label } = widget;
  if (type === "Text") setHtml(element, widget.html);
  else if (type === "Heading") setHtml(one(element, "h2"), escape(label));
  else if (type === "Slot") actions.fill(widget.key, element);
  else if (type === "Input")
    (widget.kind === "pills" ? drawPills : drawField)(element, widget, actions, before);
  else if (type === "Box") {
    element.className = `widget-${widget.layout} ${widget.is_centred ? "is-centred" : ""}`;
    drawWidgets(element, widget.items, actions);
  } else if (type === "Panel") {
    element.className = widget.is_popover ? "widget-popover" : "widget-panel";
    element.inert = widget.is_off;
    setHtml(one(element, "summary"), escape(label));
    drawWidgets(one(element, "div"), widget.items, actions);
  } else {
    element.classList.toggle("is-primary", widget.is_primary || type === "PageLink");
    setHtml(element, escape(label));
    element.onclick = ({ detail }) =>
      detail < 2 && (widget.page ? actions.go(widget.page) : actions.act(widget.action));
  }
}

/** @param {HTMLElement} element @param {Widget} widget @param {Actions} actions */
function drawPills(element, { label, options, value, action, argument }, actions) {
  /** @type {(option: [unknown, string], at: number) => Html} */
  const pill = ([own, text], at) =>
    `<button type="button" class="widget-button" data-at="${at}" aria-pressed="${own === value}">${escape(text)}</button>`;
  element.ariaLabel = label;
  setHtml(element, options.map(pill).join(""));
  element.onclick = (event) => {
    const option = options[hit(event, "button")?.dataset.at ?? ""];
    if (option && option[0] !== value && event.detail < 2) actions.act({ ...action, [argument]: option[0] });
  };
}

/** @param {HTMLElement} element @param {Widget} widget @param {Actions} actions @param {Widget | undefined} before */
function drawField(element, widget, actions, before) {
  const { kind, value, limits } = widget;
  /** @type {[unknown, string][]} */
  const options = widget.options;
  const field = /** @type {HTMLInputElement} */ (one(element, "input, select"));
  const [name, output] = all(element, "span, output");
  setHtml(name, escape(widget.label));
  [name.hidden, element.title, field.ariaLabel] = [widget.hides_label, widget.help, widget.label];
  element.style.width = widget.width ? `${widget.width}px` : "";
  Object.assign(field, limits, { placeholder: widget.placeholder, required: "min" in limits });
  const prompt = value === null ? `<option value="-1" hidden>${escape(widget.placeholder)}</option>` : "";
  const choices = options.map(([, text], at) => `<option value="${at}">${escape(text)}</option>`);
  const isNew = kind === "select" ? setHtml(field, prompt + choices.join("")) : !before;
  const show = () => {
    if (kind === "toggle") field.checked = value;
    else if (kind === "select") field.value = `${options.findIndex(([own]) => own === value)}`;
    else field.value = kind === "words" ? value.join(", ") : (value ?? "");
    if (output) output.textContent = field.value;
  };
  // What the reader is typing or dragging stays, unless the value itself has changed.
  if (isNew || document.activeElement !== field || `${before?.value}` !== `${value}`) show();
  const read = () => {
    if (kind === "toggle") return field.checked;
    if (kind === "select") return options[Number(field.value)][0];
    if (kind === "words") return field.value.split(/[,，]/).flatMap((word) => word.trim() || []);
    return kind === "text" ? field.value : field.value === "" ? null : field.valueAsNumber;
  };
  field.oninput = () => output && (output.textContent = field.value);
  field.onchange = () =>
    field.reportValidity() && actions.act({ ...widget.action, [widget.argument]: read() });
}
