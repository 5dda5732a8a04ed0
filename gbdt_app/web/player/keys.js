// The keys work wherever the focus is, since a lecturer's last click was often on a slider.
import { hit } from "../shared/dom.js";

const TYPED_IN = `textarea, canvas, [role=gridcell], [role=spinbutton], [aria-expanded=true][role=combobox],
  input:not([role=combobox], [type=range], [type=radio], [type=checkbox])`;
const ADJUSTED = "input, select, [role=slider], [role=radio], .scroller, .body";
const PRESSED = "button, a, summary, input, select, [role=button]";

/** @param {import("./player.js").Player} player @param {AbortSignal} signal */
export function listenToKeys(player, signal) {
  const forward = () => player.next();
  const back = () => player.go(player.position - 1);
  /** @type {Record<string, () => void>} */
  const actions = {
    ArrowRight: forward,
    PageDown: forward,
    " ": forward,
    ArrowLeft: back,
    PageUp: back,
    Home: () => player.go(0),
    End: () => player.go(Infinity),
    f: () => player.toggleFullScreen(),
    p: () => player.togglePlay(),
  };

  /** Says whether the focused control has a use of its own for the key. @param {KeyboardEvent} event */
  function isTaken(event) {
    const cameByTab = player.root.matches(".by-tab");
    if (event.key.startsWith("Page")) return false; // a presentation clicker sends these
    if (hit(event, TYPED_IN)) return true;
    if (event.key.length === 1 && hit(event, "select")) return true;
    return cameByTab && hit(event, event.key === " " ? PRESSED : event.key.length === 1 ? "input" : ADJUSTED);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.key === "Tab") player.root.classList.add("by-tab");
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.isComposing) return;
    if (event.key === "Escape") return player.pointing.dismiss();
    // Where there is no page to scroll, up and down turn the steps too.
    const isAlone = document.fullscreenElement || !player.host.ask;
    const action = actions[event.key] ?? (isAlone && { ArrowDown: forward, ArrowUp: back }[event.key]);
    if (!action || isTaken(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    action();
  }

  addEventListener("pointerdown", () => player.root.classList.remove("by-tab"), { capture: true, signal });
  addEventListener("keydown", press, { capture: true, signal });
}
