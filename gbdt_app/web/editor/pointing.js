// Handles the editor's mouse, touch and clipboard events.
import { hit } from "../shared/dom.js";
import { blockFrom, textOf } from "./clipboard.js";

/** @typedef {import("./editor.js").Editor} Editor */

/** @param {Editor} editor @param {AbortSignal} signal */
export function listen(editor, signal) {
  const { root, field, grid, menu } = editor;
  let isDragging = false;

  /** @param {MouseEvent} event @param {boolean} extend */
  const pick = (event, extend) => {
    const { row, column } = grid.squareAt(event);
    if (extend ? editor.hasWholeRows : column < 0) editor.pickRows(row, extend);
    else editor.go({ row, column }, extend);
  };
  // A tap sends these too, while a swipe scrolls.
  grid.scroller.onmousedown = (event) => {
    const isOnCells = hit(event, ".lines") || (event.target === field && editor.mode === "ready");
    if (!isOnCells || event.button) return;
    event.preventDefault();
    const isAgain = event.target === field && document.activeElement === field && !event.shiftKey;
    if (isAgain && (event.detail > 1 || matchMedia("(pointer: coarse)").matches)) return void editor.amend();
    pick(event, event.shiftKey);
    isDragging = true;
  };
  addEventListener("mousemove", (event) => isDragging && event.buttons && pick(event, true), { signal });
  addEventListener("mouseup", () => (isDragging = false), { signal });
  // Leaving the field would send its text, and redraw the button that is being pressed.
  root.onmousedown = (event) => hit(event, ".tools button, .head button") && event.preventDefault();
  root.onclick = (event) => {
    const { heading, do: action } = hit(event, ".tools button, .head button")?.dataset ?? {};
    if (heading) editor.toggleMenu(Number(heading));
    else if (action) editor.useTool(action);
    else if (hit(event, ".tools .problem")) editor.make({ do: "dismiss" });
  };
  const startBlank = (/** @type {MouseEvent} */ event) => {
    if (!hit(event, ".st-key-blank button, [data-key=blank] button")) return;
    event.stopPropagation();
    if (event.detail < 2) editor.startBlank();
  };
  document.addEventListener("click", startBlank, { capture: true, signal });
  const leaveMenu = (/** @type {Event} */ event) =>
    hit(event, ".lab-sheet :is(.menu, [data-heading])") || menu.close();
  addEventListener("pointerdown", leaveMenu, { capture: true, signal });

  field.oncopy = field.oncut = (event) => {
    if (editor.mode !== "ready") return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", textOf(editor.picked((square) => editor.sheet.text(square))));
    if (event.type === "cut") editor.clear();
  };
  field.onpaste = menu.name.onpaste = (event) => {
    const text = event.clipboardData?.getData("text/plain");
    const block = blockFrom(text ?? "");
    const isOneCell = block.length === 1 && block[0].length === 1;
    if (!text || (isOneCell && (event.target !== field || editor.mode !== "ready"))) return;
    event.preventDefault();
    menu.close();
    editor.paste(isOneCell ? editor.picked(() => block[0][0]) : block);
  };
}
