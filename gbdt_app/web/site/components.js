// Mounts the app's own components. Each gets the object that Streamlit would have given it.
/** @type {Record<string, [folder: string, entry: string]>} */
const ENTRIES = {
  stage: ["player", "live.js"],
  editor: ["editor", "editor.js"],
  playground: ["playground", "playground.js"],
  settings: ["settings", "sidebar.js"],
  storage: ["storage", "sync.js"],
};
/** Maps the name of what a component sends to the kind of message, and to the field that holds it.
 * @type {Record<string, [SiteMessage["kind"], string]>} */
const MESSAGES = {
  message: ["storage", "message"],
  request: ["request", "request"],
  edits: ["edits", "edits"],
  click: ["click", "click"],
  round: ["round", "number"],
};

export class Components {
  /** @type {Record<string, Promise<any>>} */
  #modules = {};
  /** @type {Map<HTMLElement, () => void>} */
  #mounted = new Map();

  /** @param {Site} site @param {Loader} load @param {(message: SiteMessage) => void} send */
  constructor(site, load, send) {
    /** @type {(name: string) => Promise<any>} */
    this.module = (name) => (this.#modules[name] ??= load(site.sources[ENTRIES[name][0]], ENTRIES[name][1]));
    /** @type {(name: string, value: unknown) => void} */
    this.emit = (name, value) => send({ kind: MESSAGES[name][0], [MESSAGES[name][1]]: value });
  }

  /** @param {string} name @param {HTMLElement} parentElement @param {unknown} data */
  async deliver(name, parentElement, data) {
    const module = await this.module(name);
    if (!parentElement.isConnected) return;
    const component = { parentElement, data, setStateValue: this.emit, setTriggerValue: this.emit };
    const unmount = (module.mount ?? module.default)(component);
    if (unmount) this.#mounted.set(parentElement, unmount);
  }

  /** Ends the components whose elements have left the page. */
  sweep() {
    for (const [element, unmount] of this.#mounted)
      if (!element.isConnected && this.#mounted.delete(element)) unmount();
  }
}
