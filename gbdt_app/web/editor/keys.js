// Gives the editor a spreadsheet's keyboard shortcuts.

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Says whether the key was used.
 * @param {import("./editor.js").Editor} editor @param {KeyboardEvent} event */
export function press(editor, event) {
  const { key, shiftKey } = event;
  const { row, column } = editor.active;
  const { height, width } = editor.sheet;
  const isCommand = event.ctrlKey || event.metaKey;
  // An input method keeps its Enter and arrows. Safari ends the composition first, so only the key code tells.
  if (event.isComposing || event.keyCode === 229 || event.altKey) return false;
  if (key === "Escape") return editor.escape();
  if (key === "Tab") return editor.tab(shiftKey ? -1 : 1);
  if (key === "Enter") return editor.enter(shiftKey ? -1 : 1);
  if (key === "F2") return editor.amend();
  if (key in ARROWS && !(editor.mode === "amending" && ARROWS[key][1])) {
    const from = shiftKey ? editor.corner : editor.active;
    const [down, across] = ARROWS[key];
    const edge = {
      row: down ? (down < 0 ? 0 : height - 1) : from.row,
      column: across ? across * (width - 1) : from.column,
    };
    return editor.go(isCommand ? edge : { row: from.row + down, column: from.column + across }, shiftKey);
  }
  if (editor.mode !== "ready") return false;
  const page = editor.grid.linesInSight;
  /** @type {Record<string, () => boolean>} */
  const actions = {
    Home: () => editor.go({ row: isCommand ? 0 : row, column: 0 }, shiftKey),
    End: () => editor.go({ row: isCommand ? height - 1 : row, column: width - 1 }, shiftKey),
    PageUp: () => editor.go({ row: Math.max(0, row - page), column }, shiftKey),
    PageDown: () => editor.go({ row: row + page, column }, shiftKey),
    Delete: () => editor.clear(),
    Backspace: () => editor.clear(),
  };
  /** @type {Record<string, () => boolean>} */
  const commands = {
    a: () =>
      editor.go({ row: 0, column: 0 }) && editor.go({ row: height - 1, column: width - 1 }, true, false),
    z: () => editor.make({ do: shiftKey ? "redo" : "undo" }),
    y: () => editor.make({ do: "redo" }),
  };
  return (actions[key] ?? (isCommand ? commands[key.toLowerCase()] : undefined))?.() ?? false;
}
