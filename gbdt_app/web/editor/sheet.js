// The table on screen is the server's last version, with the edits that it has not answered applied on top.

/** @type {Map<string, ColumnCells>} The key is a column's token. The cache outlasts a change of page. */
let cache = new Map();

/** Says whether the cache now has every column's cells. @param {SheetDelivery} delivery */
export function cacheCells({ columns, cells }) {
  for (const [token, { typed, readAs, unread }] of Object.entries(cells))
    if (!cache.has(token)) cache.set(token, { typed, readAs: new Map(readAs), unread: new Set(unread) });
  if (!columns.every(({ token }) => cache.has(token))) return false;
  cache = new Map([...cache].filter(([token]) => columns.some((column) => column.token === token)));
  return true;
}

/** @param {string} name @param {number} height @returns {Heading & ColumnCells} */
export function emptyColumn(name, height = 0) {
  const heading = { token: "", name, isUnnamed: true, kind: null, isChosen: false, matchCase: null };
  return { ...heading, role: "input", typed: Array(height).fill(""), readAs: new Map(), unread: new Set() };
}

export class EditorSheet {
  /** @param {Pick<SheetDelivery, "columns" | "done" | "undone">} delivery */
  constructor({ columns, done, undone }) {
    this.columns = columns.map((heading) => {
      const column = { ...emptyColumn(""), ...heading, ...cache.get(heading.token) };
      return { ...column, typed: [...column.typed] };
    });
    this.done = [...done];
    this.undone = [...undone];
  }

  get height() {
    return this.columns[0].typed.length;
  }

  get width() {
    return this.columns.length;
  }

  /** @param {Square} square */
  text({ row, column }) {
    return (row < 0 ? this.columns[column]?.name : this.columns[column]?.typed[row]) ?? "";
  }

  /** Typing may add a column in the header, and in a new table's first row. @param {number} row */
  canWiden(row) {
    return row < 0 || (row === 0 && this.height <= 1 && this.columns[this.width - 1].isUnnamed);
  }

  /** Predicts what `project/changes.py` will do, except how it will parse the cells.
   * @param {Edit & { height?: number }} edit */
  predict(edit) {
    const { height, width } = this;
    if (["blank", "dismiss", "act", "newCell"].includes(edit.do)) return;
    if (edit.do === "undo") return this.#reshape(this.done, this.undone);
    if (edit.do === "redo") return this.#reshape(this.undone, this.done);
    const touchesRows =
      edit.do === "write" ? edit.row < height && edit.row + edit.block.length > 0 : "row" in edit;
    if (touchesRows && edit.height !== height) return; // the server will refuse it
    this.#apply(edit);
    const row = edit.do === "rows" ? edit.row : edit.do === "names" ? 0 : height;
    const column = edit.do === "addColumn" || edit.do === "removeColumn" ? edit.column : width;
    this.done.push([row, height - this.height, column, width - this.width]);
    this.undone = [];
  }

  /** Undoes or redoes a change of shape at once. The cells come later, from the server.
   * @param {Reshaping[]} from @param {Reshaping[]} to */
  #reshape(from, to) {
    const step = from.pop();
    if (!step) return;
    const [row, rows, column, columns] = step;
    this.#apply({ do: "rows", row, removed: Math.max(-rows, 0), added: Math.max(rows, 0) });
    const added = Array.from({ length: Math.max(columns, 0) }, () => emptyColumn("…", this.height));
    this.columns.splice(column, Math.max(-columns, 0), ...added);
    to.push([row, -rows, column, -columns]);
  }

  /** @param {Edit} edit */
  #apply(edit) {
    if (edit.do === "write") this.#write(edit.row, edit.column, edit.block);
    else if (edit.do === "rows")
      for (const each of this.columns)
        each.typed = each.typed
          .slice(0, edit.row)
          .concat(Array(edit.added).fill(""), each.typed.slice(edit.row + edit.removed));
    else if (edit.do === "names")
      for (const each of this.columns) each.name = each.typed.shift() || each.name;
    else if (edit.do === "addColumn") this.#addColumn(edit.column);
    else if (!("column" in edit) || edit.column >= this.width) return;
    else if (edit.do === "removeColumn" && this.width > 1) this.columns.splice(edit.column, 1);
    else if (edit.do === "case") this.columns[edit.column].matchCase = edit.matchCase;
    else if (edit.do === "kind") {
      const column = this.columns[edit.column];
      [column.kind, column.isChosen] = [edit.kind ?? column.kind, edit.kind !== null];
    } else if (edit.do === "role") {
      for (const each of this.columns)
        if (each.role === "target" && edit.role === "target") each.role = "input";
      this.columns[edit.column].role = edit.role;
    }
  }

  /** @param {number} top @param {number} left @param {string[][]} block */
  #write(top, left, block) {
    block.forEach((line, down) =>
      line.forEach((cell, across) => {
        const [row, column, text] = [top + down, left + across, cell.trim()];
        if (!text && (row < 0 || row >= this.height || column >= this.width)) return;
        while (this.width <= column) this.#addColumn(this.width);
        while (this.height <= row) for (const each of this.columns) each.typed.push("");
        if (row < 0) Object.assign(this.columns[column], { name: text, isUnnamed: false });
        else this.columns[column].typed[row] = text;
      }),
    );
  }

  /** @param {number} at */
  #addColumn(at) {
    this.columns.splice(at, 0, emptyColumn("…", this.height));
  }
}
