// Stores the reader's work in this browser, and their edits until the server has them.
// `session/storage/exchange.py` is the other half.
import { SITE, Store } from "./store.js";

// These belong to one tab, so they are in its sessionStorage.
const [TAB, OUTBOX, FORGOTTEN] = ["tab", "edits", "forgotten"].map((name) => `gbdt-lab-${name}${SITE}`);
const RESEND_MS = 1500;
const PLACE_MS = 400; // how long the stage must rest before its step is stored

const CONNECTION = "data-test-connection-state";

/** A site's Python is in the page, so it has no connection to lose. */
const isConnected = () => SITE || document.querySelector(".stApp")?.getAttribute(CONNECTION) === "CONNECTED";

/** @param {string} key */
function readTabItem(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value */
function writeTabItem(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Without it a refresh takes the table from the address, and asks first if an edit is unanswered.
  }
}

/** @implements {EditQueue} */
class StorageSync {
  /** @type {string[]} The editor has the cells of the columns with these tokens. */
  have = [];
  /** This id is empty until the store is read. The server adopts it once it has the browser's tables. */
  visit = "";
  #store = new Store();
  #loaded = this.#store.load();
  /** @type {{ serial: number, edits: Sent[] }} */
  #outbox = readTabItem(OUTBOX) ?? { serial: 0, edits: [] };
  #tab = readTabItem(TAB);
  #wasForgotten = readTabItem(FORGOTTEN) === true;
  /** @type {StorageIndex | undefined} */
  #index;
  /** @type {Record<string, string>} The key is a blob's hash. */
  #blobs = {};
  /** @type {Component | undefined} */
  #component;
  #channel = new BroadcastChannel(FORGOTTEN);
  #answered = "";
  /** Holds the number of the last message until the server has answered it. */
  #unanswered = 0;
  #timer = 0;
  #placeTimer = 0;
  #toldCanKeep = true;
  #wasOpen = false;
  #isRestoring = false;
  #isForgetting = false;

  constructor() {
    // Streamlit reconnects in silence. Asking at once finds a lost session before the reader's click does.
    // The delay keeps this message apart from the stage's, which may name a fragment that the server has lost.
    const watcher = new MutationObserver(() => isConnected() && setTimeout(() => this.post(), 100));
    for (const app of document.querySelectorAll(".stApp"))
      watcher.observe(app, { attributeFilter: [CONNECTION] });
    addEventListener("beforeunload", (event) => this.#wouldLoseWork && this.askBeforeLeaving(event));
    addEventListener("lab-bookmark", (event) => this.#savePlace(/** @type {CustomEvent} */ (event).detail));
    this.#channel.onmessage = ({ data }) => this.#startAfresh(data);
    writeTabItem(FORGOTTEN, false);
  }

  get isWaiting() {
    return !this.visit || this.edits.length > 0 || this.#unanswered > 0 || this.#store.isSaving;
  }

  get edits() {
    return this.#outbox.edits;
  }

  get #wouldLoseWork() {
    const isUnsaved =
      this.#index?.hasWork && (this.#store.isSaving || this.#toldCanKeep !== this.#store.canKeep);
    return this.edits.length > 0 || isUnsaved || this.#index?.isAtRisk;
  }

  /** @param {BeforeUnloadEvent} event */
  askBeforeLeaving(event) {
    if (this.#isForgetting) return;
    event.preventDefault();
    event.returnValue = true; // older browsers go by this alone
  }

  /** @param {Json} edit @param {string} table */
  send(edit, table) {
    const sent = /** @type {Sent} */ ({ ...edit, table, serial: ++this.#outbox.serial });
    const isBusy = this.edits.length > 0 || this.#unanswered > 0;
    this.edits.push(sent);
    if (!this.#isForgetting) writeTabItem(OUTBOX, this.#outbox);
    // One message goes at a time, so that fast typing does not keep interrupting the run that answers it.
    if (isBusy) this.#timer ||= setTimeout(() => this.post(), RESEND_MS);
    else this.post();
    return sent;
  }

  post() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!isConnected() || !this.visit) return;
    const { visit, edits, have } = this;
    const records = [...this.#store.records.values()].sort((first, second) => first.savedAt - second.savedAt);
    const restoring = this.#isRestoring && {
      kept: { records, tab: this.#tab, wasForgotten: this.#wasForgotten },
      applied: edits.length ? edits[0].serial - 1 : this.#outbox.serial,
      search: SITE ? location.hash : location.search,
      wasOpen: this.#wasOpen,
    };
    this.#component?.setStateValue("message", {
      visit,
      edits,
      have,
      blobs: records.flatMap(({ hash }) => hash ?? []),
      canKeep: (this.#toldCanKeep = this.#store.canKeep),
      number: (this.#unanswered = Date.now()),
      ...restoring,
    });
  }

  /** @param {Component} component */
  async receive(component) {
    const { greeting, blobs, index } = component.data;
    await this.#loaded;
    if (this.#isForgetting) return;
    if (greeting) return this.#greet(component, greeting);
    [this.#blobs, this.#index] = [blobs ?? this.#blobs, index ?? this.#index];
    this.#save();
  }

  /** @param {Component} component @param {{ visit: string, expects: boolean, forget: boolean }} greeting */
  #greet(component, { visit, expects, forget }) {
    this.#component = component;
    if (forget) return void this.#forget();
    // A first-time reader has nothing to restore, which saves a round trip.
    const isFirstVisit = !this.#store.records.size && !this.edits.length && !this.#wasForgotten && !expects;
    this.visit ||= isFirstVisit ? visit : `${visit}-tab`;
    if (visit === this.visit || visit === this.#answered) return this.#save();
    [this.#answered, this.#isRestoring, this.#index] = [visit, true, undefined];
    this.post();
  }

  #save() {
    const [index, store] = [this.#index, this.#store];
    if (index?.visit !== this.visit) return;
    const next = this.#recordsOf(index);
    // The server may count on a blob that this tab has dropped since its last message.
    if (!next) return void (this.#timer ||= setTimeout(() => this.post(), 100));
    const wasRestoring = this.#isRestoring;
    [this.#wasOpen, this.#isRestoring, this.#wasForgotten] = [true, false, false];
    store.save(next).then(() => store.canKeep !== this.#toldCanKeep && this.post());
    this.#outbox.edits = this.edits.filter(({ serial }) => serial > index.applied);
    writeTabItem(OUTBOX, this.#outbox);
    writeTabItem(TAB, (this.#tab = index.tab));
    if (index.answers === this.#unanswered) this.#unanswered = 0;
    if (wasRestoring || (this.edits.length > 0 && !this.#unanswered)) this.post();
  }

  /** Returns the records to store, or null if a blob is missing. @param {StorageIndex} index */
  #recordsOf({ records, unreadable }) {
    const old = this.#store.records;
    const held = new Map([...old.values()].map(({ hash, blob }) => [hash, blob]));
    const next = new Map([...old].filter(([key]) => unreadable.includes(key)));
    for (const [key, value, hash] of records) {
      const blob = hash && (this.#blobs[hash] ?? held.get(hash));
      if (hash && !blob) return null;
      next.set(key, old.get(key) ?? { key, value, hash, blob: blob ?? null, savedAt: Date.now() });
    }
    return next;
  }

  /** The server hears of the stage's step only now and then, so the tab keeps it itself.
   * @param {Bookmark} value */
  #savePlace(value) {
    const id = this.#index?.onStage;
    clearTimeout(this.#placeTimer);
    this.#placeTimer = setTimeout(() => {
      if (!id || id !== this.#index?.onStage || this.#isRestoring || this.#isForgetting) return;
      const next = new Map([...this.#store.records].filter(([key]) => !key.startsWith(`place/${id}/`)));
      const key = `place/${id}/${Date.now()}`;
      this.#store.save(next.set(key, { key, value, hash: null, blob: null, savedAt: Date.now() }));
    }, PLACE_MS);
  }

  /** The other tabs start afresh too, or they would show the tables and keep them again. */
  async #forget() {
    this.#isForgetting = true;
    const isForgotten = await this.#store.clear();
    this.#channel.postMessage(isForgotten);
    this.#startAfresh(isForgotten);
  }

  /** @param {boolean} isForgotten */
  #startAfresh(isForgotten) {
    this.#isForgetting = true;
    for (const key of [TAB, OUTBOX]) writeTabItem(key, null);
    writeTabItem(FORGOTTEN, isForgotten);
    history.replaceState(
      null,
      "",
      `${location.pathname}${SITE ? "#" : "?"}lang=${document.documentElement.lang}`,
    );
    location.reload();
  }
}

/** @param {Component} component */
export default function (component) {
  (window.gbdtLabStorage ??= new StorageSync()).receive(component);
}
