// The table on screen: the server's last word, with the edits that it has not yet answered played over it.

/** @type {Map<string, HeldCells>} by token. It outlasts a visit to another page. */
let held = new Map();

/** False if some column's cells are missing. @param {SheetDelivery} delivery */
export function hold({ columns, cells }) {
  for (const [token, { typed, readAs, unread }] of Object.entries(cells))
    if (!held.has(token)) held.set(token, { typed, readAs: new Map(readAs), unread: new Set(unread) });
  if (!columns.every(({ token }) => held.has(token))) return false;
  held = new Map([...held].filter(([token]) => columns.some((column) => column.token === token)));
  return true;
}

export class Sheet {
  /** @param {SheetDelivery} delivery */
  constructor(delivery) {
    this.columns = delivery.columns.map((heading) => {
      const cells = /** @type {HeldCells} */ (held.get(heading.token));
      return { ...heading, ...cells, typed: [...cells.typed] };
    });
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

  /** As `project/editing.py` will, but leaving what the cells mean to it. @param {Edit} edit */
  play(edit) {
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
        if (row < 0) this.columns[column].name = text;
        else this.columns[column].typed[row] = text;
      }),
    );
  }

  /** @param {number} at */
  #addColumn(at) {
    const heading = { token: "", name: "…", kind: null, isChosen: false, matchCase: null, role: "input" };
    const typed = /** @type {string[]} */ (Array(this.height).fill(""));
    this.columns.splice(at, 0, { ...heading, typed, readAs: new Map(), unread: new Set() });
  }
}
