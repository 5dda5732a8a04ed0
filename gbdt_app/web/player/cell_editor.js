// Edits the stage's table in place. The edits are the Data page's, and go to the server in the same queue.
import { all, append, clamp, escape, hit, one, setHtml } from "../shared/dom.js";
import { factsOf, idOf, rowOf } from "./panes/rows.js";

const DOUBLE_TAP_MS = 450; // a touch screen may not count its taps, as a mouse counts clicks

// A cell's key is its row's id, or "new", and then its column, with the target after the features: "3:1".
export class CellEditor {
  /** Holds the text of the cells that the picture does not have yet. @type {Map<string, { serial: number, text: string }>} */
  unanswered = new Map();
  /** @type {{ key: string, text: string, place: string } | null} */
  #open = null;
  #lastTap = { key: "", time: 0 };
  #dismissed = 0;
  /** Holds the id of a row that has been asked for, to open when it arrives. */
  #added = 0;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.table = one(player.root, "[data-pane=table]");
    this.box = append(
      player.root,
      `<div class="cell-editor" hidden><input type="text" autocomplete="off"><div class="chips"></div></div>`,
    );
    this.problem = append(player.root, `<p class="cell-problem" role="alert" hidden></p>`);
    this.input = /** @type {HTMLInputElement} */ (one(this.box, "input"));
    this.input.onblur = () => this.#close(this.input.value);
    this.input.onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape", "Tab"].includes(event.key)) return;
      event.preventDefault();
      this.#close(event.key === "Escape" ? null : this.input.value, true);
    };
    one(this.box, ".chips").onmousedown = (event) => event.preventDefault(); // the field keeps the focus
    one(this.box, ".chips").onclick = (event) => {
      if (hit(event, "button") && event.detail < 2)
        this.#close(hit(event, "button")?.textContent ?? null, true);
    };
    this.table.addEventListener("keydown", (event) => this.#press(event));
  }

  /** Opens a cell at the second click on it, and says whether it did. @param {MouseEvent} event */
  click(event) {
    const key = hit(event, "td[data-key]")?.dataset.key ?? "";
    const { key: last, time } = this.#lastTap;
    this.#lastTap = { key, time: event.timeStamp };
    if (key !== this.player.state?.problem?.edit.cell) this.dismiss();
    if (!key || key !== last || (event.detail < 2 && event.timeStamp - time > DOUBLE_TAP_MS)) return false;
    this.open(key);
    return true;
  }

  /** Hides the reason for a refused edit, and says whether one was showing. */
  dismiss() {
    const wasShown = !this.problem.hidden;
    this.#dismissed = this.player.state?.problem?.edit.serial ?? 0;
    this.problem.hidden = true;
    if (this.player.state) this.receive(this.player.state);
    return wasShown;
  }

  /** @param {string} key */
  open(key) {
    const { player } = this;
    const { view } = player;
    if (!view?.editing) return;
    const [id, column] = [key.split(":")[0], Number(key.split(":")[1])];
    const row = id === "new" ? null : rowOf(view.manifest, Number(id));
    const facts = row === null ? null : factsOf(view, row);
    const typed = facts
      ? (facts.typed?.[column] ?? [...facts.cells, facts.target][column])
      : view.scene.newRow?.typed?.[column];
    const text = this.unanswered.get(key)?.text ?? typed ?? "";
    [player.isPlaying, player.holdsBeat, player.followed] = [false, true, row ?? player.followed];
    const name = view.manifest.columns[column] ?? view.manifest.target;
    this.input.ariaLabel = view.say("edit_cell", {
      row: view.say(facts ? "row" : "new_row", { row: id }),
      column: name,
    });
    const chips = view.editing.choices[column].map(
      (choice) => `<button type="button" tabindex="-1">${escape(choice)}</button>`,
    );
    setHtml(one(this.box, ".chips"), chips.join(""));
    [this.#open, this.box.hidden, this.input.value] = [{ key, text, place: view.step.place }, false, text];
    player.draw();
    this.input.focus({ preventScroll: true });
    this.input.select();
  }

  /** @param {string | null} text is null to leave the cell as it was */
  #close(text, returnsFocus = false) {
    const [open, editing] = [this.#open, this.player.view?.editing];
    if (!open) return;
    [this.#open, this.box.hidden] = [null, true];
    if (editing && text !== null && text !== open.text) {
      const [id, at] = open.key.split(":");
      const column = editing.columns[Number(at)];
      const edit =
        id === "new"
          ? { do: "newCell", column, text }
          : { do: "write", row: Number(id) - 1, column, block: [[text]] };
      this.unanswered.set(open.key, { serial: this.#send({ ...edit, cell: open.key }), text });
      // A redraw during a press elsewhere could replace the element that is being pressed.
      const shown = this.#cell(open.key)?.firstElementChild;
      if (shown) shown.textContent = text;
    }
    if (!returnsFocus) return;
    this.player.draw();
    this.#cell(open.key)?.focus({ preventScroll: true });
  }

  /** A row with no target would not be on the stage, so a new one starts as a copy of another. */
  addRow() {
    const { view } = this.player;
    if (!view?.editing) return;
    const copyOf = idOf(view.manifest, view.followed ?? view.manifest.rowCount - 1) - 1;
    this.#added = view.editing.height + 1;
    this.#send({ do: "rows", row: view.editing.height, removed: 0, added: 1, copyOf });
  }

  removeRow() {
    const { view } = this.player;
    if (!view || view.followed === null) return;
    this.player.followed = null;
    this.#send({ do: "rows", row: idOf(view.manifest, view.followed) - 1, removed: 1, added: 0 });
  }

  /** @param {Json} edit */
  #send(edit) {
    return this.player.host.send?.({ ...edit, height: this.player.view?.editing?.height }) ?? 0;
  }

  /** @param {string} key */
  #cell(key) {
    return /** @type {HTMLElement | null} */ (this.table.querySelector(`[data-key="${key}"]`));
  }

  /** Enter opens a cell. Once the reader has come by Tab, the arrow keys move among the cells.
   * @param {KeyboardEvent} event */
  #press(event) {
    const cell = /** @type {HTMLTableCellElement | null} */ (hit(event, "tr[data-row] td"));
    const key = hit(event, "td[data-key]")?.dataset.key;
    if (!cell) return;
    if (key && ["Enter", "F2"].includes(event.key)) {
      event.preventDefault();
      return this.open(key);
    }
    const rows = /** @type {HTMLTableRowElement[]} */ (all(this.table, "tr[data-row]"));
    const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
    const cells = [...row.cells].filter((each) => each.dataset.key || !each.cellIndex);
    const next = {
      ArrowLeft: cells.findLast((each) => each.cellIndex < cell.cellIndex),
      ArrowRight: cells.find((each) => each.cellIndex > cell.cellIndex),
      ArrowUp: rows[rows.indexOf(row) - 1]?.cells[cell.cellIndex],
      ArrowDown: rows[rows.indexOf(row) + 1]?.cells[cell.cellIndex],
    }[event.key];
    if (!next) return;
    event.preventDefault();
    (next.querySelector("button") ?? next).focus();
  }

  /** Forgets the text that the picture now has. One that was refused stays, with its reason, until dismissed.
   * @param {StageState} state */
  receive({ settings, stale, problem }) {
    for (const [key, { serial }] of this.unanswered) {
      const isRefused = serial === problem?.edit.serial && serial !== this.#dismissed;
      if (serial <= settings.applied && !stale && !isRefused) this.unanswered.delete(key);
    }
    if (problem) this.#added = 0;
  }

  /** @param {View} view */
  draw(view) {
    const { player } = this;
    if (this.#open && this.#open.place !== view.step.place) this.#close(this.input.value);
    if (this.#open) this.#moveTo(this.box, this.#open.key, 0);
    const problem = player.state?.problem;
    this.problem.hidden = !problem || problem.edit.serial === this.#dismissed || this.#open !== null;
    if (problem && !this.problem.hidden) {
      setHtml(this.problem, escape(problem.text));
      this.#moveTo(this.problem, problem.edit.cell ?? "", 1);
    }
    if (view.editing?.height !== this.#added) return;
    const row = rowOf(view.manifest, this.#added);
    const first = this.table.querySelector(`[data-key^="${this.#added}:"]`)?.getAttribute("data-key");
    if (!first && player.followed === row) return; // its page of the table is on its way
    if (first) this.#added = 0;
    else player.followed = row;
    queueMicrotask(() => (first ? this.open(first) : player.draw()));
  }

  /** Puts a box over a cell, or under it. It stays by the table if the cell is out of sight.
   * @param {HTMLElement} box @param {string} key @param {0 | 1} isUnder */
  #moveTo(box, key, isUnder) {
    const [stage, pane] = [this.player.root, this.table].map((each) => each.getBoundingClientRect());
    const cell = this.#cell(key)?.getBoundingClientRect() ?? pane;
    box.style.setProperty("--cell", `${Math.min(cell.width, pane.width / 3)}px`);
    box.style.left = `${clamp(cell.left - stage.left, 0, stage.width - box.offsetWidth)}px`;
    box.style.top = `${clamp(cell.top + isUnder * cell.height, pane.top, pane.bottom) - stage.top}px`;
  }
}
