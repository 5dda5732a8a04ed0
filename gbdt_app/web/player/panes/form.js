// Chooses whether a tree is drawn as boxes or on its side, and whether it needs the stage's whole height.
// The choice depends on the tree and the screen alone, so it stays the same through the tree's steps.
import { heightOfLines } from "./lines.js";
import { leastScale, roomFor } from "./viewport.js";

/** @typedef {{ boxes: BoxTree | null, isLarge: boolean, size: Point }} Form */

/** @param {Tree} tree @param {View} view @param {Point} usual @param {Point} large @returns {Form} */
export function formOf(tree, view, usual, large) {
  const fits = (/** @type {Point} */ size, /** @type {Point} */ room) =>
    size[0] <= room[0] && size[1] <= room[1];
  const { boxes } = tree;
  if (boxes) {
    const size = roomFor(boxes, leastScale(view));
    if (fits(size, view.isNarrow ? [large[0], Infinity] : usual)) return { boxes, isLarge: false, size };
    // Only boxes write out each row's residual, which is worth the chart's place where rows are few.
    if (boxes.tokens.length && !view.isNarrow && fits(size, large)) return { boxes, isLarge: true, size };
  }
  const height = heightOfLines(tree, view);
  return { boxes: null, isLarge: !view.isNarrow && height > usual[1], size: [0, height] };
}
