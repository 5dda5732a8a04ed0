// Cells as spreadsheets copy them: tabs between, a line for each row, and quotes round a cell that holds either.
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
