// Draws the rows in sight, and converts between pixels and squares (the grid's cells and headers).
import { clamp, classes, escape, one, setHtml } from "../shared/dom.js";
import { emptyColumn } from "./sheet.js";

const [ROW, HEAD, GUTTER, ADDER] = [30, 50, 52, 44];
const [NARROWEST, FOR_TWO_DATES, WIDEST] = [124, 200, 230];
const LEAST_LINES = 7;

/** @typedef {import("./sheet.js").EditorSheet} EditorSheet */

export class EditorGrid {
  #wide = NARROWEST;

  /** @param {HTMLElement} scroller */
  constructor(scroller) {
    this.scroller = scroller;
    this.paper = one(scroller, ".paper");
    this.head = one(scroller, ".head");
    this.body = one(scroller, ".lines");
  }

  /** Counts the lines, of which the last is always empty. @param {EditorSheet} sheet */
  static lines(sheet) {
    return Math.max(sheet.height + 1, LEAST_LINES);
  }

  get linesInSight() {
    return Math.max(1, Math.floor((this.scroller.clientHeight - HEAD) / ROW));
  }

  /** @param {EditorSheet} sheet @param {Area} area @param {Wording} say */
  draw(sheet, area, say) {
    const { scroller } = this;
    const lines = EditorGrid.lines(sheet);
    // One square past the last column is a column that typing would add.
    const columns =
      area.right < sheet.width ? sheet.columns : [...sheet.columns, emptyColumn(say("new_column"))];
    const hasTwoDates = sheet.columns.some(({ kind, readAs }) => kind === "date" && readAs.size > 0);
    this.#wide = clamp(
      Math.floor((scroller.clientWidth - GUTTER - ADDER) / columns.length),
      hasTwoDates ? FOR_TWO_DATES : NARROWEST,
      WIDEST,
    );
    const size = `width:${GUTTER + ADDER + columns.length * this.#wide}px;height:${HEAD + lines * ROW}px`;
    this.paper.style.cssText = `${size};--wide:${this.#wide}px;--row:${ROW}px;--head:${HEAD}px;--gutter:${GUTTER}px;--adder:${ADDER}px`;
    const isIn = (/** @type {number} */ row, /** @type {number} */ column) =>
      row >= area.top && row <= area.bottom && column >= area.left && column <= area.right;
    const headings = columns.map((each, column) => {
      const about = [
        each.kind && say(`kind.${each.kind}`),
        each.role !== "input" && say(`role.${each.role}`),
      ];
      return `<button type="button" tabindex="-1" data-heading="${column}" aria-haspopup="true" title="${escape(each.name)}"
        class="${each.role} ${classes({ picked: isIn(-1, column), doubted: each.unread.size })}"><b>${escape(each.name)}</b><small>${escape(about.filter(Boolean).join(" · ") || say("empty"))}</small></button>`;
    });
    const adder = `<button type="button" class="adder" data-do="addColumn" title="${escape(say("add_column"))}" aria-label="${escape(say("add_column"))}">+</button>`;
    setHtml(this.head, `<span class="number"></span>${headings.join("")}${adder}`);

    const first = clamp(Math.floor(scroller.scrollTop / ROW) - 4, 0, lines - 1);
    const rows = Array.from(
      { length: Math.min(lines - first, this.linesInSight + 10) },
      (_, at) => first + at,
    );
    const line = (/** @type {number} */ row) => {
      const cells = columns.map((each, column) => cellHtml(each, row, isIn(row, column), say));
      const flags = classes({ spare: row >= sheet.height, picked: row >= area.top && row <= area.bottom });
      return `<div role="row" aria-rowindex="${row + 1}" style="top:${HEAD + row * ROW}px"><span role="rowheader" class="number ${flags}">${row + 1}</span>${cells.join("")}</div>`;
    };
    this.body.ariaRowCount = `${lines}`;
    setHtml(this.body, rows.map(line).join(""));
  }

  /** Column −1 holds the row numbers. @param {MouseEvent} event @returns {Square} */
  squareAt({ clientX, clientY }) {
    const [paper, frame] = [this.paper.getBoundingClientRect(), this.scroller.getBoundingClientRect()];
    const column =
      clientX - frame.left < GUTTER ? -1 : Math.floor((clientX - paper.left - GUTTER) / this.#wide);
    return { row: Math.max(0, Math.floor((clientY - paper.top - HEAD) / ROW)), column };
  }

  /** Returns a square's pixels within `.paper`, where the header moves as it scrolls.
   * @param {Square} square */
  box({ row, column }) {
    const [top, height] = row < 0 ? [this.scroller.scrollTop, HEAD] : [HEAD + row * ROW, ROW];
    return { left: GUTTER + column * this.#wide, top, width: this.#wide, height };
  }

  /** @param {Square} square */
  reveal(square) {
    const { scroller } = this;
    const { left, top, width, height } = this.box(square);
    scroller.scrollLeft = clamp(scroller.scrollLeft, left + width - scroller.clientWidth, left - GUTTER);
    if (square.row >= 0)
      scroller.scrollTop = clamp(scroller.scrollTop, top + height - scroller.clientHeight, top - HEAD);
  }
}

/** Shows the text as typed and, if it differs, the value that the model reads.
 * @param {EditorSheet["columns"][0]} column @param {number} row @param {boolean} isPicked @param {Wording} say */
function cellHtml({ typed, readAs, unread, kind, role }, row, isPicked, say) {
  const text = typed[row] ?? "";
  const read = readAs.get(text);
  const isPlain =
    read === undefined ||
    (kind === "number" && read !== "" && Number(text) === Number(read) && !/^0\d/.test(text));
  const meaning = isPlain ? "" : `<i>→ ${escape(read || say("blank"))}</i>`;
  const flags = classes({ picked: isPicked, unread: unread.has(text) });
  return `<span role="cell" class="${role} ${flags}" title="${escape(text)}"><span>${escape(text)}</span>${meaning}</span>`;
}
