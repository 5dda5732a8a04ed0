// Keeps the visitor's tables in this tab, and their edits until the server has them. See `ui/keeping.py`.
const [WORK, OUTBOX] = ["gbdt-lab-work", "gbdt-lab-outbox"];
const PATIENCE_MS = 1500;

/** @param {string} key */
function stored(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @implements {Keeping} */
class Keeper {
  /** @type {string[]} the columns whose cells the editor holds */
  have = [];
  /** @type {{ visit: string, serial: number, edits: Sent[] }} */
  #outbox = stored(OUTBOX) ?? { visit: "", serial: 0, edits: [] };
  /** @type {{ text: string, stamp: number, visit: string, applied: number, answers: number } | undefined} */
  #index;
  /** @type {{ text: string, stamp: number } | undefined} */
  #tables;
  /** @type {{ index: string, tables: string } | null} what a server that has forgotten is given */
  #kept = stored(WORK);
  /** @type {Component | undefined} */
  #mail;
  #answered = "";
  /** the number of the last message, until the server has answered it */
  #unanswered = 0;
  #timer = 0;
  #wasOpen = false;
  #isRestoring = false;
  #canKeep = true;

  constructor() {
    const app = /** @type {HTMLElement} */ (document.querySelector(".stApp"));
    // Streamlit reconnects in silence. Asking at once finds a forgetful server before the reader's click does.
    // A moment later, or the question could leave with the stage's, for a fragment that the server no longer has.
    const ask = () => app.dataset.testConnectionState === "CONNECTED" && setTimeout(() => this.post(), 100);
    new MutationObserver(ask).observe(app, { attributeFilter: ["data-test-connection-state"] });
  }

  get visit() {
    return this.#outbox.visit;
  }

  get isWaiting() {
    return this.edits.length > 0 || this.#unanswered > 0;
  }

  get edits() {
    return this.#outbox.edits;
  }

  /** @param {Edit} edit @param {string} table */
  send(edit, table) {
    const sent = { ...edit, table, serial: ++this.#outbox.serial };
    const { isWaiting } = this;
    this.edits.push(sent);
    this.#store(OUTBOX, this.#outbox);
    // One trip at a time, so that fast typing does not keep interrupting the run that answers it.
    if (isWaiting) this.#timer ||= setTimeout(() => this.post(), PATIENCE_MS);
    else this.post();
    return sent;
  }

  post() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (document.querySelector(".stApp")?.getAttribute("data-test-connection-state") !== "CONNECTED") return;
    const { visit, edits, have } = this;
    const restoring = this.#isRestoring && {
      kept: this.#kept,
      search: location.search,
      wasOpen: this.#wasOpen,
    };
    this.#mail?.setStateValue("message", {
      visit,
      edits,
      have,
      canKeep: this.#canKeep,
      number: (this.#unanswered = Date.now()),
      ...restoring,
    });
  }

  /** @param {Component} component */
  receive(component) {
    const { greeting, tables, index } = component.data;
    if (greeting) return this.#greet(component, greeting);
    [this.#tables, this.#index] = [tables ?? this.#tables, index ?? this.#index];
    if (this.#index?.visit === this.visit && this.#index.stamp === this.#tables?.stamp)
      this.#keep(this.#index.text, this.#tables.text, this.#index);
  }

  /** @param {Component} mail @param {{ visit: string, expects: boolean }} greeting */
  #greet(mail, { visit, expects }) {
    this.#mail = mail;
    this.#outbox.visit ||= visit;
    if ((visit === this.visit && !expects) || visit === this.#answered) return;
    [this.#answered, this.#isRestoring, this.#index] = [visit, true, undefined];
    this.post();
  }

  /** @param {string} index @param {string} tables @param {{ applied: number, answers: number }} progress */
  #keep(index, tables, { applied, answers }) {
    const [couldKeep, wasRestoring] = [this.#canKeep, this.#isRestoring];
    if (index !== this.#kept?.index || tables !== this.#kept.tables) {
      this.#kept = { index, tables };
      // Without its tables, the index still tells what was lost.
      if (!(this.#canKeep = this.#store(WORK, this.#kept))) this.#store(WORK, { index, tables: "{}" });
    }
    this.#outbox.edits = this.edits.filter(({ serial }) => serial > applied);
    this.#store(OUTBOX, this.#outbox);
    [this.#wasOpen, this.#isRestoring] = [true, false];
    if (answers === this.#unanswered) this.#unanswered = 0;
    const hasNews = this.edits.length > 0 && !this.#unanswered;
    if (hasNews || wasRestoring || couldKeep !== this.#canKeep) this.post();
  }

  /** False where the browser refuses. @param {string} key @param {unknown} value */
  #store(key, value) {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }
}

/** @param {Component} component */
export default function (component) {
  (window.gbdtLabKeeper ??= new Keeper()).receive(component);
}
