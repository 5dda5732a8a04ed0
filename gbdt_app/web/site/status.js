// Shows how far Python has loaded, a job's progress with its Cancel button, and why the controls are off.
import { append, escape, one, setHtml } from "../shared/dom.js";

export class Status {
  /** @param {HTMLElement} header @param {(key: string) => string} say @param {() => void} cancel */
  constructor(header, say, cancel) {
    this.say = say;
    const bar = `<span role="status"></span><progress></progress>`;
    this.quiet = append(header, `<div class="lab-loading" hidden>${bar}</div>`);
    this.loud = append(
      document.body,
      `<div class="lab-waiting" hidden>${bar}<button type="button" class="widget-button"></button></div>`,
    );
    one(this.loud, "button").onclick = cancel;
    // Only what is inside a full-screen element can be seen.
    addEventListener("fullscreenchange", () =>
      (document.fullscreenElement ?? document.body).append(this.loud),
    );
  }

  /** @param {import("./python.js").Python} python @param {"" | "waits" | "change_kept"} need is what waits for Python */
  draw({ state, share, job }, need) {
    const isLoading = state === "loading";
    this.#show(this.quiet, isLoading && !need ? "starting" : "", share);
    this.#show(this.loud, isLoading ? need : job ? `waiting.${job}` : "", share);
    this.loud.classList.toggle("is-job", !isLoading);
    setHtml(one(this.loud, "button"), escape(this.say("waiting.cancel")));
  }

  /** @param {HTMLElement} box @param {string} key @param {number} share */
  #show(box, key, share) {
    if (box.hidden !== !key) box.hidden = !key;
    if (!key) return;
    setHtml(one(box, "span"), escape(this.say(key)));
    Object.assign(one(box, "progress"), { value: share, ariaLabel: this.say(key) });
  }
}
