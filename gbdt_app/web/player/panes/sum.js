// Draws the model so far: F₀ + rate × tree + …, or the mean of the trees.
import { button, classes, escape } from "../../shared/dom.js";

/** @param {View} view @param {number} room in em @returns {Html} */
export function sumHtml(view, room) {
  const { scene, picture, manifest, say } = view;
  if (picture.done === null) return "";
  const isStory = view.beat !== null;
  const most =
    picture.tree === "all"
      ? Infinity
      : Math.max(
          Math.floor((room - 9) / (scene.sum.trees[0].output ? (picture.showsNewRow ? 11 : 12.5) : 7)),
          1,
        );
  const trees = scene.sum.trees
    .filter(({ round }) => round < scene.round || picture.isAdded || picture.tree === "all")
    .slice(-most);
  const plus = scene.sum.joint && "+";
  if (!plus && !trees.length) return ""; // a mean of no trees
  const terms = trees.map((tree, at) => {
    const skips = tree.round > (trees[at - 1]?.round ?? 0) + 1;
    const states = classes({
      term: true,
      joins: tree.round === scene.round && picture.isAdded && !picture.showsNewRow,
    });
    return `${skips ? `<span>${plus} …</span>` : ""}<span class="${states}" style="--turn:${at / trees.length}"><span>${isStory ? plus : scene.sum.joint}</span>${thumbnailHtml(view, tree)}</span>`;
  });
  const goesOn =
    isStory && picture.done > 1
      ? `<span>${plus} … (${escape(say("tree_count", { count: manifest.roundCount }))})</span>`
      : "";
  const start = isStory ? escape(say("sum_start")) : scene.sum.start;
  const size = trees.length > 3 ? "some" : "few";
  return `<div class="${size}"><span>${start}</span>${terms.join("")}${goesOn}</div>`;
}

/** @param {View} view @param {Thumbnail} tree */
function thumbnailHtml(view, { round, shape, way, end, output, isChanged }) {
  const name = escape(view.say("tree_number", { round }) + (isChanged ? ` (${view.say("changed")})` : ""));
  const lit =
    way && end
      ? `<path class="way" pathLength="1" d="${way}"/><circle cx="${end[0]}" cy="${end[1]}" r="7"/>`
      : "";
  const picture = `<svg viewBox="-8 -8 116 76" aria-hidden="true" style="--edges:${shape.split("M").length - 1}"><path d="${shape}"/>${lit}</svg>`;
  const opener = button("tree", picture, `data-with="${round}" aria-label="${name}" title="${name}"`);
  return `<span class="${classes({ thumbnail: true, changed: isChanged })}">${opener}${output && view.beat === null ? `<b>${output}</b>` : ""}</span>`;
}
