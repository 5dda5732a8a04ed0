// A site's address has the app's parameters after #, which a browser never sends to the server.
const APART_MS = 150; // browsers refuse a flood of changes
const OPENING = "story-1-0-0";
// An entry in the browser's history with another mark was written by someone else, or for another session.
const MARK = Math.random();

export class Address {
  /** @type {Query} */
  query = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  #due = 0;

  /** @param {string[]} pages @param {(page: string) => void} onBack is called when Back or Forward leads to a page */
  constructor(pages, onBack) {
    this.home = pages[0];
    this.page = pages.includes(this.query.page) && !("controls" in this.query) ? this.query.page : this.home;
    addEventListener("lab-bookmark", (event) => {
      const { step, row, why } = /** @type {CustomEvent<Bookmark>} */ (event).detail;
      this.set({ ...this.query, step, row: `${row ?? ""}`, why: why ?? "" });
    });
    history.replaceState({ mark: MARK, page: this.page }, "");
    addEventListener("popstate", ({ state }) => {
      clearTimeout(this.#due);
      if (state?.mark !== MARK) return location.reload(); // a new link changes only what follows the #
      this.#due = 0;
      onBack((this.page = state.page));
    });
  }

  /** @returns {Bookmark} */
  get bookmark() {
    const { step, row, why } = this.query;
    return { step: step || OPENING, row: /^\d+$/.test(row) ? Number(row) : null, why: why || null };
  }

  /** Takes Python's parameters. On the stage the player knows the reader's place better.
   * @param {Query} query @param {string} page @param {boolean} hasPlayer */
  follow(query, page, hasPlayer) {
    const { step, row, why } = this.query;
    this.go(page);
    this.set(hasPlayer ? { ...query, step, row, why } : query);
  }

  /** @param {string} page */
  go(page) {
    if (page !== this.page) history.pushState({ mark: MARK, page: (this.page = page) }, "");
    this.set(this.query);
  }

  /** @param {Query} query */
  set(query) {
    this.query = query;
    this.#due ||= setTimeout(() => this.#write(), APART_MS);
  }

  #write() {
    this.#due = 0;
    const fields = Object.entries({ ...this.query, page: this.page, embed: "" });
    const given = fields.filter(([, value]) => value && value !== OPENING && value !== this.home);
    const written = `${new URLSearchParams(given)}`;
    if (written !== location.hash.slice(1)) history.replaceState(history.state, "", `#${written}`);
  }
}
