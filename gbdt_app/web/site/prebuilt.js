// The lesson that was made when the site was exported. It plays while Python loads, or if Python cannot start.
import { unpacked } from "./files.js";

export class Prebuilt {
  model = "prebuilt";
  /** @type {{ parts: Parts, state: StageState, frame: Frame } | undefined} */
  opening;

  /** @param {Site["lessons"][string]} files @param {Query} query @param {string} table is the id for its table */
  constructor(files, query, table) {
    this.files = files;
    this.table = table;
    this.controls = query.controls?.split(".");
    /** Says whether the address asks for this lesson, and not for another table. */
    this.isAskedFor =
      !query.p && !(query.table && !this.controls) && (query.example ?? files.origin) === files.origin;
  }

  async loadOpening() {
    const opening = /** @type {NonNullable<Prebuilt["opening"]>} */ (
      await (await unpacked(this.files.opening)).json()
    );
    const [{ state }, { controls }] = [opening, this];
    state.settings.table = this.table;
    if (controls) {
      state.settings.controls = state.settings.controls.filter(({ name }) => controls.includes(name));
      const allowed = { mayEdit: controls.includes("example"), mayCut: controls.includes("splits") };
      Object.assign(state, allowed, { isEmbed: true, pages: [] });
    }
    this.opening = opening;
  }

  async loadRest() {
    Object.assign(this.opening?.parts ?? {}, await (await unpacked(this.files.rest)).json());
  }

  /** Returns what Python would have sent. @param {Bookmark} bookmark @param {boolean} isWhole @returns {SiteDelivery} */
  delivery(bookmark, isWhole) {
    if (!this.opening) return {};
    const { parts, state, frame } = this.opening;
    const stage = { model: this.model, parts: { ...parts }, jumps: 0, bookmark, state, isWhole };
    return { frame, stage, widgets: [{ type: "Slot", key: "stage" }] };
  }
}
