// The line that says what was changed and what that altered first, with Before, After and Undo.
import { button, escape, setHtml } from "../shared/dom.js";

/** @param {HTMLElement} line @param {View} view @param {StageState["stale"]} stale @param {boolean} hidesResults */
export function drawChangeLine(line, { change, isBefore, say }, stale, hidesResults) {
  line.hidden = !change && !stale;
  line.classList.toggle("is-stale", Boolean(stale));
  const undo = button("undo", escape(say("undo")));
  if (stale)
    return setHtml(
      line,
      `<p role="alert"><b>${escape(stale.cause)}</b> ${escape(stale.why)}</p><div>${undo}</div>`,
    );
  if (!change) return setHtml(line, "");
  const cause = `<button type="button" title="${escape(say("go_to_change"))}">${escape(change.cause)}</button>`;
  const flip = ["before", "after"].map((when) =>
    button(
      "flip",
      escape(say(when)),
      `data-with="${when}" aria-pressed="${isBefore === (when === "before")}"`,
    ),
  );
  const dismiss = button(
    "dismiss",
    "✕",
    `aria-label="${escape(say("dismiss"))}" title="${escape(say("dismiss"))}"`,
  );
  // The effect names the very question or figure that a class is about to guess.
  const effect = hidesResults ? "" : change.effect;
  return setHtml(
    line,
    `<p data-do="change" role="status">${cause} ${effect}</p><div><span class="flip">${flip.join("")}</span>${undo}${dismiss}</div>`,
  );
}
