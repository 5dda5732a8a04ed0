// The table editor. Typing never waits for the server: an edit shows at once, and `storage/sync.js` delivers it.
import { all, append, button, clamp, escape, one, setHtml } from "../shared/dom.js";
import { EditorGrid } from "./grid.js";
import { press } from "./keys.js";
import { Menu } from "./menu.js";
import { listen } from "./pointing.js";
import { EditorSheet, emptyColumn, cacheCells } from "./sheet.js";

const TOOLS = ["undo", "redo", "insert_row", "remove_rows", "names"];
/** @type {WeakMap<HTMLElement, Editor>} */
const editors = new WeakMap();
/** @type {WeakMap<HTMLElement, SheetDelivery>} */
const latest = new WeakMap();

/** @param {Component} component */
export function mount({ parentElement: parent, data }) {
  latest.set(parent, data);
  deliver(parent, data);
  return () => {
    editors.get(parent)?.close();
    editors.delete(parent);
    latest.delete(parent);
  };
}

/** @param {HTMLElement} parent @param {SheetDelivery} delivery */
function deliver(parent, delivery) {
  const storage = window.gbdtLabStorage;
  if (latest.get(parent) !== delivery) return;
  if (!storage?.visit) return void setTimeout(deliver, 20, parent, delivery);
  if (delivery.visit !== storage.visit) return; // the tab's own tables are still on their way to the server
  const isWhole = cacheCells(delivery);
  storage.have = isWhole ? delivery.columns.map(({ token }) => token) : [];
  if (!isWhole) return storage.post();
  const editor = editors.get(parent) ?? new Editor(parent, storage, delivery);
  editors.set(parent, editor);
  editor.receive(delivery);
}

export class Editor {
  /** @type {"ready" | "typing" | "amending"} While amending, ← and → move the caret. */
  mode = "ready";
  active = { row: 0, column: 0 };
  corner = this.active;
  hasWholeRows = false;
  /** @type {number | null} Enter returns to this column, in which a run of Tabs began. */
  #homeColumn = null;
  #isLeaving = false;
  #problem = "";
  #lifetime = new AbortController();

  /** @param {HTMLElement} parent @param {EditQueue} storage @param {SheetDelivery} delivery */
  constructor(parent, storage, delivery) {
    this.storage = storage;
    this.delivery = delivery;
    /** This is the id of the table on screen. */
    this.table = delivery.table;
    this.sheet = new EditorSheet(delivery);
    /** @type {Sent[]} */
    this.unanswered = [...storage.edits];
    this.root = append(
      parent,
      `<div class="lab-sheet"><div class="tools">${TOOLS.map((name) => button(name, "")).join("")}<p role="status"></p></div>
        <div class="frame"><div class="scroller"><div class="paper"><div class="head"></div><div class="lines" role="table"></div>
        <input type="text" autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="next"></div></div></div></div>`,
    );
    this.grid = new EditorGrid(one(this.root, ".scroller"));
    // One field lies over the active square and always has the focus, so an input method can start at any time.
    this.field = /** @type {HTMLInputElement} */ (one(this.root, ".paper input"));
    this.menu = new Menu(
      one(this.root, ".frame"),
      (edit) => this.make(edit),
      () => this.go(this.active),
      (step) => this.tab(step),
    );
    this.field.onkeydown = (event) => {
      const isLeaving = this.#isLeaving && event.key === "Tab";
      this.#isLeaving &&= event.key === "Shift";
      if (!isLeaving && press(this, event)) event.preventDefault();
    };
    for (const type of ["input", "compositionstart"])
      this.field.addEventListener(type, () => this.#startTyping());
    this.field.onfocus = () => this.draw();
    this.field.onblur = () => document.hasFocus() && this.#commit();
    this.grid.scroller.onscroll = () => this.draw();
    const { signal } = this.#lifetime;
    addEventListener("pagehide", () => this.#commit(), { signal });
    const beforeLeaving = (/** @type {BeforeUnloadEvent} */ event) => {
      this.#commit();
      this.menu.close();
      if (storage.edits.length) storage.askBeforeLeaving(event);
    };
    addEventListener("beforeunload", beforeLeaving, { signal });
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.draw()));
    sizes.observe(this.root);
    signal.onabort = () => sizes.disconnect();
    listen(this, signal);
  }

  /** @param {SheetDelivery} delivery */
  receive(delivery) {
    const waiting = (/** @type {Sent} */ { serial }) => serial > delivery.applied;
    const blank = this.unanswered.filter(waiting).findLast((edit) => edit.do === "blank");
    const table = blank?.table ?? delivery.table;
    const isAnother = table !== this.table;
    if (isAnother) {
      this.#commit();
      this.menu.close();
      [this.active, this.corner, this.#problem] = [{ row: 0, column: 0 }, { row: 0, column: 0 }, ""];
      this.grid.scroller.scrollTo(0, 0);
    }
    [this.delivery, this.table, this.unanswered] = [delivery, table, this.unanswered.filter(waiting)];
    const empty = { columns: delivery.blankNames.map((name) => emptyColumn(name)), done: [], undone: [] };
    this.sheet = new EditorSheet(blank ? empty : delivery);
    for (const edit of this.unanswered) if (edit.table === table) this.sheet.predict(edit);
    if (isAnother && !this.sheet.height)
      this.go(this.active); // a blank table is there to be typed in
    else this.draw();
  }

  /** Shows a blank table at once, under an id that the server then gives to it. */
  startBlank() {
    this.#commit();
    const id = crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");
    this.unanswered.push(this.storage.send({ do: "blank" }, id));
    this.receive(this.delivery);
  }

  close() {
    this.#commit();
    this.menu.close();
    this.#lifetime.abort();
    this.root.remove();
  }

  /** @type {Wording} */
  say = (key, facts = {}) => this.delivery.words[key].replace(/\{(\w+)\}/g, (_, name) => `${facts[name]}`);

  /** @param {Edit} edit */
  make(edit) {
    const sent = this.storage.send({ ...edit, height: this.sheet.height }, this.table);
    this.unanswered.push(sent);
    this.#problem = "";
    this.sheet.predict(sent);
    this.draw();
    return true;
  }

  /** @returns {Area} */
  get area() {
    const [top, bottom] = [this.active.row, this.corner.row].sort((a, b) => a - b);
    const [left, right] = [this.active.column, this.corner.column].sort((a, b) => a - b);
    return { top, left, bottom, right };
  }

  /** @param {(square: Square) => string} read */
  picked(read) {
    const { top, left, bottom, right } = this.area;
    return Array.from({ length: bottom - top + 1 }, (_, down) =>
      Array.from({ length: right - left + 1 }, (_, across) =>
        read({ row: top + down, column: left + across }),
      ),
    );
  }

  /** @param {Square} square */
  #within({ row, column }) {
    const line = clamp(row, -1, EditorGrid.lines(this.sheet) - 1);
    return { row: line, column: clamp(column, 0, this.sheet.width - (this.sheet.canWiden(line) ? 0 : 1)) };
  }

  /** @param {Square} square */
  go(square, extend = false, reveal = true) {
    this.#commit();
    this.corner = this.#within(square);
    if (!extend) this.active = this.corner;
    [this.#homeColumn, this.hasWholeRows] = [null, false];
    this.draw(); // draw before scrolling, since the grid may have grown
    if (reveal) this.grid.reveal(this.corner);
    this.field.focus({ preventScroll: true });
    return true;
  }

  /** @param {number} row @param {boolean} extend */
  pickRows(row, extend) {
    if (!extend) this.go({ row, column: 0 }, false, false);
    this.go({ row, column: this.sheet.width - 1 }, true, false);
    this.hasWholeRows = true;
  }

  /** Moves sideways. Past the last column it offers a new one, if allowed, and then wraps to the next row.
   * @param {number} step */
  tab(step) {
    const [{ row, column }, home] = [this.active, this.#homeColumn];
    this.#commit();
    const { width } = this.sheet;
    let square = { row, column: column + step };
    if (square.column < 0) square = { row: row - 1, column: width - 1 };
    if (square.column > width - (this.sheet.canWiden(row) ? 0 : 1)) square = { row: row + 1, column: 0 };
    if (square.row < Math.min(row, 0) || square.row >= EditorGrid.lines(this.sheet)) return false;
    this.go(square);
    this.#homeColumn = square.row === row && step > 0 ? (home ?? column) : null;
    return true;
  }

  /** @param {number} step */
  enter(step) {
    const { row, column } = this.active;
    const isOnHeading = row < 0 && column < this.sheet.width && this.#homeColumn === null;
    if (isOnHeading && this.mode === "ready") return this.toggleMenu(column);
    return this.go({ row: row + step, column: this.#homeColumn ?? column });
  }

  /** Drops what was being typed. With nothing to drop, it dismisses a refusal, and the next Tab leaves the editor. */
  escape() {
    if (this.mode === "ready" && this.delivery.refusal) this.make({ do: "dismiss" });
    [this.#isLeaving, this.mode] = [this.mode === "ready", "ready"];
    return this.go(this.active);
  }

  amend() {
    this.mode = "amending";
    this.field.setSelectionRange(this.field.value.length, this.field.value.length);
    this.draw();
    return true;
  }

  #startTyping() {
    if (this.mode !== "ready") return;
    [this.mode, this.corner, this.hasWholeRows] = ["typing", this.active, false];
    this.grid.reveal(this.active);
    this.draw();
  }

  #commit() {
    if (this.mode === "ready") return;
    const text = this.field.value;
    this.mode = "ready";
    if (text === this.sheet.text(this.active)) this.draw();
    else this.#write(this.active.row, this.active.column, [[text]]);
  }

  /** Writes cells, unless the table would pass the server's size limits.
   * @param {number} row @param {number} column @param {string[][]} block */
  #write(row, column, block) {
    const { most } = this.delivery;
    const rows = Math.max(this.sheet.height, row + block.length);
    const columns = block.reduce((widest, line) => Math.max(widest, column + line.length), this.sheet.width);
    if (rows <= most.rows && columns <= most.columns && rows * columns <= most.cells)
      return this.make({ do: "write", row, column, block });
    this.#problem = this.say(
      "too_large",
      Object.fromEntries(Object.entries(most).map(([name, count]) => [name, count.toLocaleString("en")])),
    );
    this.draw();
    return false;
  }

  /** @param {string[][]} block */
  paste(block) {
    const { top, left } = this.area;
    this.mode = "ready";
    if (!this.#write(top, left, block)) return;
    this.go({ row: top, column: left });
    this.go({ row: top + block.length - 1, column: left + block[0].length - 1 }, true, false);
  }

  clear() {
    const { top, left } = this.area;
    if (this.hasWholeRows) return this.useTool("remove_rows");
    const block = this.picked(() => "").slice(top < 0 ? 1 : 0, this.sheet.height - top);
    return (
      top >= this.sheet.height ||
      !block.length ||
      this.make({ do: "write", row: Math.max(top, 0), column: left, block })
    );
  }

  /** Returns the first selected row and their count, leaving out the header and the spare lines. */
  get #pickedRows() {
    const row = Math.max(this.area.top, 0);
    return { row, count: Math.max(0, Math.min(this.area.bottom + 1, this.sheet.height) - row) };
  }

  /** @param {string} tool */
  useTool(tool) {
    this.#commit();
    const { row, count } = this.#pickedRows;
    if (tool === "undo" || tool === "redo") this.make({ do: tool });
    if (tool === "names" && count && !row) this.make({ do: tool });
    if (tool === "insert_row" && count) this.make({ do: "rows", row, removed: 0, added: 1 });
    if (tool === "remove_rows" && count) this.make({ do: "rows", row, removed: count, added: 0 });
    if (tool !== "addColumn") return this.go({ row, column: this.active.column }, false, false);
    this.make({ do: tool, column: this.sheet.width });
    return this.toggleMenu(this.sheet.width - 1);
  }

  /** @param {number} column */
  toggleMenu(column) {
    const wasOpen = this.menu.column === column;
    this.menu.close();
    this.go({ row: -1, column });
    if (wasOpen || column >= this.sheet.width) return true;
    this.menu.column = column;
    this.draw();
    if (matchMedia("(pointer: coarse)").matches)
      this.field.blur(); // a keyboard would cover the menu
    else this.menu.name.select();
    this.menu.element.scrollIntoView({ block: "nearest" });
    return true;
  }

  draw() {
    const { sheet, grid, field, say, delivery } = this;
    [this.active, this.corner] = [this.#within(this.active), this.#within(this.corner)];
    grid.draw(sheet, this.area, say);
    const box = grid.box(this.active);
    for (const [side, length] of Object.entries(box)) field.style.setProperty(side, `${length}px`);
    field.className = `${this.mode} ${this.active.row < 0 ? "on-head" : ""}`;
    const column = sheet.columns[this.active.column]?.name ?? say("new_column");
    field.ariaLabel =
      this.active.row < 0 ? say("name_of", { column }) : say("square", { column, row: this.active.row + 1 });
    if (this.mode === "ready") {
      field.value = sheet.text(this.active);
      if (document.activeElement === field) field.select(); // so that the first key replaces it
    }
    this.menu.draw(sheet, box.left - grid.scroller.scrollLeft, say);
    this.root.ariaBusy = `${this.unanswered.length > 0}`;
    grid.body.ariaLabel = say("table");

    const { row, count } = this.#pickedRows;
    const isOn = [sheet.done.length, sheet.undone.length, count, count, count && !row];
    all(this.root, ".tools button").forEach((tool, at) => {
      const key =
        TOOLS[at] === "remove_rows" && count < 2 ? (count ? "remove_row" : "remove_none") : TOOLS[at];
      setHtml(tool, escape(say(key, { first: row + 1, last: row + count })));
      tool.toggleAttribute("disabled", !isOn[at]);
    });
    const isDismissed = this.unanswered.some((edit) => edit.do === "dismiss");
    const status = one(this.root, ".tools p");
    const problem = this.#problem || (isDismissed ? "" : delivery.refusal);
    [status.className, status.title] = problem ? ["problem", say("dismiss")] : ["", ""];
    setHtml(status, escape(problem || say("hint")));
  }
}
