// Spreadsheets copy a line for each row, put tabs between cells, and quote a cell with a tab or a line break.
const CELL = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/gy;

/** @param {string} text */
export function blockFrom(text) {
  /** @type {string[][]} */
  const block = [[]];
  for (const [, quoted, plain, end] of text.replace(/\r\n?/g, "\n").replace(/\n+$/, "").matchAll(CELL)) {
    block[block.length - 1].push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") block.push([]);
    if (!end) break;
  }
  return block;
}

/** @param {string[][]} block */
export const textOf = (block) =>
  block
    .map((line) =>
      line.map((cell) => (/[\t\n]|^"/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join("\t"),
    )
    .join("\n");
