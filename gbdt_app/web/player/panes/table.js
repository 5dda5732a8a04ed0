// The table pane. Only the rows in sight exist, and only as many columns as fit.
import { append, button, clamp, classes, escape, hit, one, setHtml } from "../../shared/dom.js";
import { sum } from "./trays.js";
import { factsOf, firstRowOf, idOf, lookOf, markedToken, newTokenHtml, pickedNode } from "./rows.js";

const ROW_HEIGHT = 1.72; // in em, as are all widths here
const TIGHT_ROW = 1.54;
const WIDEST_COLUMN = 8;
const PAGER_WIDTH = 2;
const HEADER_TYPE = 0.87;
const chinese = new Intl.Segmenter("zh", { granularity: "word" });
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @typedef {{ columns: number[], hasPager: boolean, hasTarget: boolean }} Shown */

/** Splits a header where its line may break. @param {string} name */
const wordsOf = (name) =>
  name
    .replace(" ≈", "\u00a0≈")
    .split(/(?<=[ _])|(?=\()/)
    .flatMap((word) =>
      /^\p{Script=Han}+$/u.test(word) ? [...chinese.segment(word)].map(({ segment }) => segment) : word,
    );

/** @param {string} name */
const headerHtml = (name) =>
  `<span title="${escape(name)}">${wordsOf(name).map(escape).join("<wbr>")}</span>`;

/** Returns a width that fits a column's cells, and its header on two lines.
 * @param {string} header @param {string[]} cells */
function widthOf(header, cells) {
  const measure = (/** @type {string} */ text) => ruler.measureText(text.trim()).width / 100;
  const words = wordsOf(header);
  const broken = words.map((_, at) =>
    Math.max(measure(words.slice(0, at).join("")), measure(words.slice(at).join(""))),
  );
  return Math.min(
    Math.max(1.07 * HEADER_TYPE * Math.min(...broken), ...cells.map(measure), 1.5) + 0.7,
    WIDEST_COLUMN,
  );
}

export class TablePane {
  #firstColumn = 0;
  #shownColumns = 0;
  #scrolled = 0;
  #order = "";
  #subject = "";
  /** @type {{ cells: RowCells[], scene: Scene, features: number[], target: number, figures: Record<string, number> } | null} */
  #widths = null;

  /** @param {HTMLElement} element @param {() => void} redraw */
  constructor(element, redraw) {
    this.element = element;
    this.scroller = append(
      element,
      `<div class="scroller" tabindex="0"><table><thead></thead><tbody></tbody></table></div>`,
    );
    this.legend = append(element, `<div class="legend"></div>`);
    this.scroller.onscroll = () => {
      this.#scrolled = this.scroller.scrollTop;
      redraw();
    };
    element.addEventListener("click", (event) => {
      if (hit(event, "[data-do=columns]")) this.#firstColumn += this.#shownColumns;
    });
  }

  /** @param {View} view */
  draw(view) {
    const { manifest, picture } = view;
    const { features, target, figures } = this.#measure(view);
    const token = Math.max(2.2, 1.2 + 0.5 * `${idOf(manifest, manifest.rowCount - 1)}`.length);
    const total = (/** @type {string[]} */ names) => sum(names.map((name) => figures[name]));
    const across = view.sizeOf(this.scroller)[0] / view.em - token;
    // The results matter most, and then the column in question. A row's token tells its class, if the target has to go.
    const asked = picture.asked === null ? 0 : (features[picture.asked] * 2) / 3;
    const hasTarget = across - target - PAGER_WIDTH - asked >= total(picture.columns);
    const room = across - (hasTarget ? target : 0);
    // Where all fit, the widest step decides, so that columns stay put from step to step.
    // A phone has no room to keep empty during the story.
    const steps =
      view.beat !== null && this.element.closest(".is-narrow") ? view.step.beats : view.scene.steps;
    const widest = Math.max(...steps.map((step) => total(step.picture.columns)));
    const reserved = sum(features) + widest <= room ? widest : total(picture.columns);
    const wanted = view.shown.column ?? picture.asked;
    const subject = `${view.step.place} ${view.shown.row} ${wanted} ${pickedNode(view)}`;
    const isNew = subject !== this.#subject;
    this.#subject = subject;
    const columns = this.#fit(view, features, room - reserved, isNew ? wanted : null);
    const hasPager = columns.length < features.length;
    const shown = { columns, hasPager, hasTarget };

    /** @type {(width: number, html: Html, states?: string) => Html} */
    const header = (width, html, states = "") =>
      `<th class="${states}" style="width:${width.toFixed(2)}em">${html}</th>`;
    const canCut = view.step.cuts && !view.isGuessing;
    const worked = /** @type {RowFigures} */ (view.part(`rows/${view.scene.rows}/0`)).columns;
    const more = `title="${escape(view.say("more_columns"))}"`;
    const headers = [
      header(token, `<span class="unseen">${escape(view.say("row_header"))}</span>`),
      ...columns.map((column) => {
        const name = headerHtml(manifest.columns[column]);
        const html = canCut ? button("column", name, `data-with="${column}"`) : name;
        const width = Math.min(features[column], room - reserved - (hasPager ? PAGER_WIDTH : 0));
        return header(width, html, classes({ asked: column === picture.asked }));
      }),
      hasPager
        ? header(PAGER_WIDTH, button("columns", `+${features.length - columns.length}`, more), "pager")
        : "",
      hasTarget ? header(target, headerHtml(manifest.target), "target") : "",
      ...picture.columns.map((name, at) => {
        const isRenewed = at > 0 && name.replace(/:\d+/, "") === picture.columns[at - 1].replace(/:\d+/, "");
        const text = isRenewed ? view.say("renewed", { name: worked[name].header }) : worked[name].header;
        return header(figures[name], headerHtml(text), "worked");
      }),
      // An empty cell takes the rest of the reserved room, so that the other columns do not stretch into it.
      `<td style="width:${Math.max(reserved - total(picture.columns), 0).toFixed(2)}em"></td>`,
    ];
    setHtml(one(this.scroller, "thead"), `<tr>${headers.join("")}</tr>${newRowHtml(view, shown)}`);
    this.#drawRows(view, shown, isNew);
    setHtml(this.legend, legendHtml(view));
  }

  /** @param {View} view */
  #measure({ manifest, scene, part }) {
    const cells = /** @type {RowCells[]} */ (part("cells/0"));
    if (this.#widths?.cells === cells && this.#widths.scene === scene) return this.#widths;
    ruler.font = `100px ${getComputedStyle(this.element).fontFamily}`;
    const worked = Object.entries(/** @type {RowFigures} */ (part(`rows/${scene.rows}/0`)).columns);
    const names = manifest.hasClasses
      ? manifest.classes.map(({ name }) => name)
      : [...cells.map((row) => row.target), ...manifest.longestNumbers[manifest.columns.length]];
    return (this.#widths = {
      cells,
      scene,
      features: manifest.columns.map((name, column) =>
        widthOf(name, [...cells.map((row) => row.cells[column]), ...manifest.longestNumbers[column]]),
      ),
      target: widthOf(manifest.target, names),
      figures: Object.fromEntries(
        worked.map(([name, { header, cells }]) => [name, 0.3 + widthOf(header, [...cells, "−0.0"])]),
      ),
    });
  }

  /** Returns a run of columns that fits.
   * @param {View} view @param {number[]} widths @param {number} room @param {number | null} wanted */
  #fit({ scene, picture }, widths, room, wanted) {
    if (sum(widths) <= room) return [...widths.keys()];
    // Those that a finished tree asks about come first.
    const asked =
      picture.tree === "outputs" ? scene.tree?.nodes.flatMap(({ question }) => question?.column ?? []) : [];
    const order = [...new Set([...(asked ?? []), ...widths.keys()])];
    if (`${order}` !== this.#order || this.#firstColumn >= order.length) this.#firstColumn = 0;
    this.#order = `${order}`;
    const run = () => {
      let left = room - PAGER_WIDTH;
      const turned = order.map((_, at) => order[(this.#firstColumn + at) % order.length]);
      return turned.filter(
        (column, at) => (left -= widths[column]) >= 0 || (at === 0 && left > -widths[column] / 3),
      );
    };
    if (wanted !== null && !run().includes(wanted)) this.#firstColumn = order.indexOf(wanted);
    this.#shownColumns = run().length || 1;
    return run();
  }

  /** @param {View} view @param {Shown} shown @param {boolean} isNew */
  #drawRows(view, shown, isNew) {
    const { scroller } = this;
    const { rowCount, hasTokens } = view.manifest;
    const height = Math.round((hasTokens && rowCount > 8 ? TIGHT_ROW : ROW_HEIGHT) * view.em);
    const inSight = (view.sizeOf(scroller)[1] - view.sizeOf(one(scroller, "thead"))[1]) / height;
    let top = this.#scrolled / height;
    // A node that has just been clicked comes before the followed row.
    const row = view.trail.length === 1 && pickedNode(view) !== undefined ? null : view.shown.row;
    const isOutOfSight = isNew && row !== null && (row < top - 0.3 || row + 0.7 > top + inSight);
    const lit = isNew && row === null ? rowToLight(view, top, inSight) : null;
    const start = isOutOfSight ? row - Math.floor(inSight / 2) : lit;
    if (start !== null) top = clamp(start, 0, rowCount - inSight);
    const first = hasTokens ? 0 : clamp(Math.floor(top) - 1, 0, rowCount - 1);
    const end = hasTokens ? rowCount : Math.min(Math.ceil(top + inSight) + 1, rowCount);
    const gap = (/** @type {number} */ rows) =>
      rows ? `<tr aria-hidden="true" style="height:${rows * height}px"></tr>` : "";
    const rows = Array.from({ length: end - first }, (_, at) => rowHtml(view, first + at, shown));
    scroller.style.setProperty("--row", `${height}px`);
    setHtml(one(scroller, "tbody"), gap(first) + rows.join("") + gap(rowCount - end));
    if (start !== null) scroller.scrollTop = this.#scrolled = top * height;
  }
}

/** Returns the path of the node whose rows are highlighted. @param {View} view */
const focusOf = (view) => (view.picture.showsNewRow ? null : (pickedNode(view) ?? view.picture.focus));

/** @param {View} view @param {NonNullable<ReturnType<typeof factsOf>>} facts */
function isAside(view, { isHeldOut, isLeftOut, path }) {
  const focus = focusOf(view);
  return focus !== null && (isHeldOut || isLeftOut || !path.startsWith(focus));
}

/** Returns the row to scroll to, if every row in sight is dimmed.
 * @param {View} view @param {number} top @param {number} inSight */
function rowToLight(view, top, inSight) {
  const first = firstRowOf(view.scene, focusOf(view));
  if (first === null) return null;
  for (let row = Math.ceil(top - 0.3); row + 0.7 <= top + inSight; row++) {
    const facts = factsOf(view, row);
    if (facts && !isAside(view, facts)) return null;
  }
  return first;
}

/** @param {View} view @param {number} row @param {Shown} shown */
function rowHtml(view, row, { columns, hasPager, hasTarget }) {
  const { picture, manifest } = view;
  const [facts, id] = [factsOf(view, row), idOf(manifest, row)];
  if (!facts) {
    const isMissing = view.part(`rows/${view.scene.rows}/${Math.floor(row / manifest.pageSize)}`) === null;
    return `<tr class="aside"><td>${id}</td><td colspan="${columns.length + 2}">${isMissing ? escape(view.say("missing")) : "…"}</td></tr>`;
  }
  const isUnused = facts.isHeldOut || facts.isLeftOut;
  const name = `aria-label="${escape(view.say("row", { row: id }))}" aria-pressed="${row === view.followed}"`;
  const cells = [
    `<td><button type="button" ${name}>${markedToken(view, id, facts.class, facts)}</button></td>`,
    ...columns.map((column) =>
      cellHtml(facts.cells[column], `cell:0:${column}:${id}`, column === picture.asked ? "asked" : ""),
    ),
    hasPager ? "<td></td>" : "",
    hasTarget ? cellHtml(facts.target, `target:${id}`, "target") : "",
    ...picture.columns.map((column) => figureHtml(column, id, facts.figure(column))),
  ];
  const states = classes({
    aside: isAside(view, facts),
    unused: isUnused,
    worse: facts.isWorse,
    wrong: facts.isWrong,
  });
  return `<tr class="${states}" data-row="${id}">${cells.join("")}<td></td></tr>`;
}

/** @type {(text: string, spot: string, state: string) => Html} */
const cellHtml = (text, spot, state) =>
  `<td class="${state}" title="${escape(text)}"><span data-cell="${spot}">${escape(text)}</span></td>`;

/** @type {(column: string, id: number | string, text: string) => Html} */
const figureHtml = (column, id, text) =>
  `<td class="worked ${column.split(":")[0]}"><span data-figure="${column}:${id}">${escape(text)}</span></td>`;

/** The new row stays under the headers as the table scrolls. @param {View} view @param {Shown} shown */
function newRowHtml(view, { columns, hasPager, hasTarget }) {
  const { newRow } = view.scene;
  if (!newRow) return "";
  const cells = columns.map((column) => cellHtml(newRow.cells[column], "", "")).join("");
  const figures = view.picture.columns
    .map((column) => figureHtml(column, "new", newRow.figures[column]))
    .join("");
  const between = (hasPager ? "<td></td>" : "") + (hasTarget ? `<td class="target">?</td>` : "");
  return `<tr class="new" data-row="new"><td>${newTokenHtml(view)}</td>${cells}${between}${figures}<td></td></tr>`;
}

/** @param {View} view */
function legendHtml(view) {
  const { manifest, picture, say, followed } = view;
  /** @type {(mark: Html, name: string) => Html} */
  const entry = (mark, name) => `<span>${mark}${escape(name)}</span>`;
  const mark = (/** @type {string} */ state, place = 0) =>
    `<i class="token ${state}" ${lookOf(manifest, place)}></i>`;
  const named = manifest.hasClasses && manifest.classes.length <= 4 ? manifest.classes : [];
  const isWorse =
    picture.showsChange && /** @type {RowFigures} */ (view.part(`rows/${view.scene.rows}/0`)).isWorse;
  const following =
    followed === null ? "" : `${escape(say("following", { row: idOf(manifest, followed) }))} ✕`;
  return [
    following && button("unfollow", following),
    ...named.map(({ name }, place) => entry(mark("", place), name)),
    manifest.holdsOut ? entry(mark("held-out"), say("held_out")) : "",
    manifest.drawsRows ? entry(mark("left-out"), say("not_drawn")) : "",
    isWorse && (isWorse.includes(true) || !manifest.hasTokens)
      ? entry(`<i class="worse-mark"></i>`, say("worse"))
      : "",
    picture.marksWrong ? entry(`<i class="wrong-mark"></i>`, say("wrong")) : "",
    picture.showsNewRow ? entry(newTokenHtml(view), say("new_row")) : "",
  ].join("");
}
