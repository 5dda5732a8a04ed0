// Mounts the settings in the sidebar. A change joins the table's edits, so it is applied once and in order.
import { SettingsPanel } from "./panel.js";

/** @type {WeakMap<HTMLElement, SettingsPanel>} */
const panels = new WeakMap();

/** @param {Component} component */
export function mount({ parentElement, data }) {
  const send = (/** @type {Json} */ action) =>
    window.gbdtLabStorage?.send({ do: "act", action }, "").serial ?? 0;
  const panel = panels.get(parentElement) ?? new SettingsPanel(parentElement, send);
  panels.set(parentElement, panel);
  panel.draw(data.settings);
  return () => {
    panel.element.remove();
    panels.delete(parentElement);
  };
}
