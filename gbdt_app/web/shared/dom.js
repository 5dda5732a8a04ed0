// The player, the editor and the playground share these helpers.

/** @param {string | number} text */
export const escape = (text) => String(text).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** @param {Record<string, unknown>} flags */
export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

/** @param {Element} parent @param {Html} html @returns {HTMLElement} */
export function append(parent, html) {
  parent.insertAdjacentHTML("beforeend", html);
  return /** @type {HTMLElement} */ (parent.lastElementChild);
}

/** @type {(parent: Element, selector: string) => HTMLElement} */
export const one = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/** @type {(parent: Element, selector: string) => HTMLElement[]} */
export const all = (parent, selector) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** @type {(event: Event, selector: string) => HTMLElement | null} */
export const hit = (event, selector) =>
  event.target instanceof Element ? event.target.closest(selector) : null;

/** @type {WeakMap<Element, Html>} */
const written = new WeakMap();

/** Replaces the content only if it differs, and says whether it did. The focus keeps its place.
 * @param {Element} element @param {Html} html */
export function setHtml(element, html) {
  if (written.get(element) === html) return false;
  const stops = () => all(element, "button, [tabindex]");
  const active = element.contains(document.activeElement) ? document.activeElement : null;
  const [focused, key] = [stops().findIndex((stop) => stop === active), active?.getAttribute("data-key")];
  written.set(element, html);
  element.innerHTML = html;
  for (const each of all(element, "[data-figure], [data-term]")) {
    each.tabIndex = 0;
    each.role = "button";
  }
  if (focused >= 0)
    stops()
      .find((stop, at) => (key ? stop.dataset.key === key : at === focused))
      ?.focus({ preventScroll: true });
  return true;
}

/** @type {(name: string, html: Html, attributes?: string) => Html} */
export const button = (name, html, attributes = "") =>
  `<button type="button" data-do="${name}" ${attributes}>${html}</button>`;

/** Reuses elements by key from one drawing to the next, so that their moves can be animated. */
export class KeyedElements {
  /** @type {Map<string, HTMLElement>} */
  #elements = new Map();
  /** @type {Set<string>} */
  #used = new Set();

  /** @param {Element} parent */
  constructor(parent) {
    this.parent = parent;
  }

  /** Returns the key's element, made from `html` if it is new. @param {string} key @param {Html} html */
  use(key, html) {
    const element = this.#elements.get(key) ?? append(this.parent, html);
    this.#elements.set(key, element);
    this.#used.add(key);
    return element;
  }

  /** Removes the elements not used since the last call. @param {(element: HTMLElement) => void} leave */
  removeUnused(leave = (element) => element.remove()) {
    for (const [key, element] of this.#elements) {
      if (this.#used.has(key)) continue;
      this.#elements.delete(key);
      leave(element);
    }
    this.#used.clear();
  }
}
