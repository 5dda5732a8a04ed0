// Draws the training and held-out losses, strong up to the round on show, and faint after it.
import { label } from "./plot.js";

export const LOSS_LINES = ["training", "held_out"];

/** @param {import("./plot.js").Plot} plot @param {RoundsScene["losses"]} losses @param {number} round @param {string} lowest */
export function drawLosses(plot, { across, up, lines, best }, round, lowest) {
  const place = (/** @type {number} */ at) => (100 * at) / across.high;
  const line = (/** @type {number[]} */ heights, /** @type {string} */ kind) =>
    `<polyline class="${kind}" points="${heights.map((height, at) => `${place(at)},${height}`).join(" ")}"/>`;
  const shapes = [
    ...up.ticks.map(([at]) => `<path class="rule" d="M0 ${at}H100"/>`),
    `<path class="now" d="M${place(round)} 0V100"/>`,
    ...lines.map((heights, at) => line(heights, `${LOSS_LINES[at]} to-come`)),
    ...lines.map((heights, at) => line(heights.slice(0, round + 1), LOSS_LINES[at])),
  ];
  const marks = lines.map((heights, at) => label(place(round), heights[round], "", `mark ${LOSS_LINES[at]}`));
  if (best !== null) {
    shapes.unshift(`<path class="past-best" d="M${place(best)} 0H100V100H${place(best)}Z"/>`);
    marks.unshift(
      label(place(best), lines[1][best], "", "mark best"),
      label(place(best), 100, lowest, `flag ${place(best) > 55 ? "leftwards" : ""}`),
    );
  }
  plot.axes(across, up);
  plot.lines(shapes.join(""), marks.join(""));
}
