// Unpacks each delivery from the server and hands it to a view, which is reused for the next delivery.
import { append } from "../shared/dom.js";
import { RivalsView } from "./rivals.js";
import { RoundsView } from "./rounds.js";

/** @type {WeakMap<HTMLElement, RoundsView | RivalsView>} */
const views = new WeakMap();
/** @type {WeakMap<HTMLElement, Component>} */
const latest = new WeakMap();

/** @param {string} packed */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (sign) => sign.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @param {Component} component */
async function deliver(component) {
  const { parentElement: parent, data: delivery } = component;
  latest.set(parent, component);
  const scene = await unpack(delivery.scene);
  if (latest.get(parent) !== component) return;
  if (!views.has(parent)) {
    const root = append(parent, `<div class="lab-playground ${delivery.view}"></div>`);
    const openRound = (/** @type {number} */ round) => latest.get(parent)?.setTriggerValue("round", round);
    const view =
      delivery.view === "rivals" ? new RivalsView(root) : new RoundsView(root, delivery, openRound);
    views.set(parent, view);
  }
  views.get(parent)?.receive(scene, delivery);
}

/** @param {Component} component */
export function mount(component) {
  deliver(component);
  return () => {};
}
