// A file that took a while was asked for with a click, so it is saved without another.
const saved = (window.gbdtLabSaved ??= new Set());

/** @param {Component} component */
export default function save(component) {
  const { button, file } = /** @type {{button: string, file: string}} */ (component.data);
  const looking = setInterval(() => {
    const found = /** @type {NodeListOf<HTMLElement>} */ (
      document.querySelectorAll(`.st-key-${button} button:enabled`)
    );
    const shown = [...found].find((each) => each.offsetParent);
    if (!shown) return;
    clearInterval(looking);
    if (!saved.has(file)) shown.click();
    saved.add(file);
  }, 50);
  return () => clearInterval(looking);
}
