// The model so far: F₀ + rate × tree + …
import { button, classes, escape } from "./dom.js";

/** @param {View} view @param {number} room in em @returns {Html} */
export function sumHtml(view, room) {
  const { scene, picture, programme, say } = view;
  if (picture.done === null) return "";
  const isStory = view.beat !== null;
  const most =
    picture.tree === "all" ? Infinity : Math.max(Math.floor((room - 9) / (picture.travels ? 11 : 7)), 1);
  const trees = scene.sum.trees
    .filter(({ round }) => round < scene.round || picture.isAdded || picture.tree === "all")
    .slice(-most);
  const terms = trees.map((tree, at) => {
    const skips = tree.round > (trees[at - 1]?.round ?? 0) + 1;
    const factor = isStory ? "" : ` ${scene.sum.rate} ×`;
    const states = classes({
      term: true,

      joins: tree.round === scene.round && picture.isAdded && !picture.travels,
    });
    return `${skips ? "<span>+ …</span>" : ""}<span class="${states}" style="--turn:${at / trees.length}"><span>+${factor}</span>${thumbnailHtml(view, tree)}</span>`;
  });
  const goesOn =
    isStory && picture.done > 1
      ? `<span>+ … (${escape(say("tree_count", { count: programme.roundCount }))})</span>`
      : "";
  const start = isStory ? escape(say("first_guess")) : scene.sum.start.replace(/^F₀\s*[=≈]/, "");
  const size = trees.length > 24 ? "many" : trees.length > 6 ? "some" : "few";
  return `<div class="${size}"><span>${isStory ? "" : "F = "}${start}</span>${terms.join("")}${goesOn}</div>`;
}

/** @param {View} view @param {Thumbnail} tree */
function thumbnailHtml(view, { round, shape, way, end, output }) {
  const name = escape(view.say("tree_number", { round }));
  const lit =
    way && end
      ? `<path class="way" pathLength="1" d="${way}"/><circle cx="${end[0]}" cy="${end[1]}" r="7"/>`
      : "";
  const picture = `<svg viewBox="-8 -8 116 76" aria-hidden="true"><path d="${shape}"/>${lit}</svg>`;
  const opener = button("tree", picture, `data-with="${round}" aria-label="${name}" title="${name}"`);
  return `<span class="thumbnail">${opener}${output ? `<b>${output}</b>` : ""}</span>`;
}
