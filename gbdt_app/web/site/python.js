// The page's side of the worker. Messages wait here while Python loads or works, and then go together, in order.
import { fetchPart } from "./files.js";

const DOWNLOAD_SHARE = 0.6; // of the bar that shows Python loading
const PASSIVE = ["request", "work", "download"]; // these change nothing, so they interrupt no job

/**
 * @typedef {object} Listener
 * @property {(hasCrashed: boolean) => SiteMessage} opening gives a new session's first message
 * @property {(delivery: SiteDelivery) => void} deliver
 * @property {() => void} changed is called when `state`, `share`, `job` or `queue` has changed
 * @property {() => void} failed is called when a message has raised an exception
 */

export class Python {
  /** @type {"loading" | "ready" | "not_downloaded" | "not_started"} */
  state = "loading";
  /** Tells how much is done of the loading, or of the job. */
  share = 0;
  /** @type {string | null} */
  job = null;
  /** @type {SiteMessage[]} */
  queue = [];
  /** Holds the messages that Python is answering. @type {SiteMessage[] | null} */
  #sent = null;
  /** @type {Worker | undefined} */
  #worker;
  /** A job runs for as long as this blob's address is valid. */
  #permit = "";
  #hasCrashed = false;

  /** @param {Site} site @param {Listener} listener */
  constructor(site, listener) {
    this.site = site;
    this.listener = listener;
  }

  get isBusy() {
    return this.#sent !== null || this.queue.length > 0;
  }

  async start() {
    const wanted = Object.entries(this.site.python);
    const total = wanted.reduce((sum, [, { size }]) => sum + size, 0);
    const count = (/** @type {number} */ bytes) =>
      this.#set("loading", this.share + (DOWNLOAD_SHARE * bytes) / total);
    let failure = /** @type {Python["state"]} */ ("not_downloaded");
    try {
      this.#set("loading", 0);
      const fetched = wanted.map(async ([name, part]) => [
        name,
        await fetchPart(part, (bytes) => this.state === "loading" && count(bytes)),
      ]);
      const parts = Object.fromEntries(await Promise.all(fetched));
      failure = "not_started";
      const source = new Blob([this.site.sources.site["worker.js"]], { type: "text/javascript" });
      this.#worker = new Worker(URL.createObjectURL(source), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#receive(data);
      this.#worker.onerror = () => this.#receive({ failure: "crash" });
      this.#worker.postMessage({ parts, home: location.href.split("#")[0] });
    } catch (error) {
      console.error(error);
      this.#set(failure, 0);
    }
  }

  /** @param {SiteMessage} message */
  send(message) {
    this.queue.push(message);
    const isIdle =
      PASSIVE.includes(message.kind) || (message.kind === "storage" && !message.message.edits.length);
    // A change makes a running fit useless. A file that is being read is still wanted.
    if (message.kind === "cancel" || (this.job !== "read" && !isIdle)) URL.revokeObjectURL(this.#permit);
    queueMicrotask(() => this.#flush());
  }

  #flush() {
    if (this.state === "ready" && !this.#sent && (this.queue.length || this.job)) {
      [this.#sent, this.queue] = [this.queue.length ? this.queue : [{ kind: "work" }], []];
      const files = this.#sent.flatMap(({ file }) => file?.slice(0, this.site.mostBytes + 1) ?? []);
      const messages = JSON.stringify(this.#sent.map((message) => ({ ...message, file: undefined })));
      URL.revokeObjectURL(this.#permit);
      this.#permit = this.#sent[0].kind === "work" ? URL.createObjectURL(new Blob(["."])) : "";
      this.#worker?.postMessage({ messages, files, permit: this.#permit });
    }
    this.listener.changed();
  }

  /** @param {{ share?: number, delivery?: string, failure?: "exception" | "crash" }} answer */
  #receive({ share, delivery, failure }) {
    const isLoading = this.state === "loading";
    if (share !== undefined)
      return this.#set(this.state, isLoading ? DOWNLOAD_SHARE + (1 - DOWNLOAD_SHARE) * share : share);
    const wasReading = this.job === "read" || this.#sent?.some(({ kind }) => kind === "file");
    const wasOpening = this.#sent?.[0].kind === "open";
    [this.#sent, this.job, this.share] = [null, null, 0];
    if (failure === "crash" || (failure && wasOpening)) {
      this.#worker?.terminate();
      // A workbook can exhaust the memory. A new session then takes the reader's tables from the browser's storage.
      if (!wasReading || wasOpening) return this.#set("not_started", 0);
      [this.queue, this.#hasCrashed] = [[], true];
      return void this.start();
    }
    if (isLoading) {
      this.state = "ready";
      this.queue.unshift(this.listener.opening(this.#hasCrashed));
    } else if (delivery) {
      /** @type {SiteDelivery} */
      const parsed = JSON.parse(delivery);
      this.job = parsed.job ?? null;
      this.listener.deliver(parsed);
    } else this.listener.failed();
    // The components answer a delivery a moment later, and a job should not begin before they have.
    setTimeout(() => this.#flush());
  }

  /** @param {Python["state"]} state @param {number} share */
  #set(state, share) {
    [this.state, this.share] = [state, share];
    this.listener.changed();
  }
}
