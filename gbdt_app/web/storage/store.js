// Stores the reader's records in IndexedDB. `session/storage/records.py` says what they hold.
// Several sites may share one origin, as on GitHub Pages, so each has its path in the names that it uses.
export const SITE = document.documentElement.dataset.site ?? "";
const [DATABASE, RECORDS] = [`gbdt-lab${SITE}`, "records"];
const OPENING_MS = 5000; // some browsers never answer when storage is blocked

export class Store {
  /** @type {Map<string, StoredRecord>} Holds this tab's state, even where nothing can be written. */
  records = new Map();
  /** Turns false when a read or a write fails, until a write succeeds. */
  canKeep = true;
  /** @type {Set<string>} This tab may delete only these keys, which it has read or written. */
  #saved = new Set();
  /** @type {IDBDatabase | undefined} */
  #database;
  #writes = 0;
  #queue = Promise.resolve();

  get isSaving() {
    return this.#writes > 0;
  }

  /** @param {IDBTransactionMode} mode @param {(records: IDBObjectStore) => IDBRequest | void} use */
  async #transact(mode, use) {
    this.#database ??= await new Promise((resolve, reject) => {
      const opening = indexedDB.open(DATABASE, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore(RECORDS, { keyPath: "key" });
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = () => reject(opening.error);
      setTimeout(reject, OPENING_MS);
    });
    try {
      const transaction = /** @type {IDBDatabase} */ (this.#database).transaction(RECORDS, mode);
      return await new Promise((resolve, reject) => {
        transaction.onabort = () => reject(transaction.error);
        try {
          const request = use(transaction.objectStore(RECORDS));
          transaction.oncomplete = () => resolve(request?.result);
          transaction.commit(); // at once, in case the tab is about to close
        } catch {
          transaction.abort(); // or an old record could be deleted without its successor
        }
      });
    } catch (error) {
      this.#database = undefined; // the browser may have closed it, as when its data is cleared
      throw error;
    }
  }

  async load() {
    try {
      /** @type {StoredRecord[]} */
      const found = await this.#transact("readonly", (records) => records.getAll());
      this.records = new Map(found.map((record) => [record.key, record]));
      this.#saved = new Set(this.records.keys());
    } catch {
      this.canKeep = false;
    }
  }

  /** One write runs at a time, so that each starts from what the last one really left.
   * @param {Map<string, StoredRecord>} next */
  save(next) {
    this.records = next;
    this.#writes++;
    return (this.#queue = this.#queue.then(() => this.#write()).finally(() => this.#writes--));
  }

  async #write() {
    const { records: wanted } = this;
    const added = [...wanted.values()].filter(({ key }) => !this.#saved.has(key));
    const gone = [...this.#saved].filter((key) => !wanted.has(key));
    if (!added.length && !gone.length) return;
    try {
      await this.#transact("readwrite", (records) => {
        for (const record of added) records.put(record);
        for (const key of gone) records.delete(key);
      });
      [this.#saved, this.canKeep] = [new Set(wanted.keys()), true];
    } catch {
      this.canKeep = false;
    }
  }

  /** Says whether the browser now keeps nothing. */
  async clear() {
    await this.#queue;
    return this.#transact("readwrite", (records) => records.clear()).then(
      () => true,
      () => this.#saved.size === 0,
    );
  }
}
