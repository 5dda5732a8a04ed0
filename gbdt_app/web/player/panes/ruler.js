// Measures text without laying the page out.
const context = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** Returns a function that gives a text's width in ems, in an element's font. @param {Element} element */
export function rulerFor(element) {
  context.font = `100px ${getComputedStyle(element).fontFamily}`;
  return (/** @type {string} */ text) => context.measureText(text.trim()).width / 100;
}
