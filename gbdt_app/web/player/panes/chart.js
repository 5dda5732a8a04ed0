// The chart pane. Plotly draws every round once; the rounds to come are clipped, and tokens move over it.
import { KeyedElements, all, append, clamp, classes, escape, one, setHtml } from "../../shared/dom.js";
import { translation } from "../motion.js";
import { factsOf, lookOf, newTokenHtml, tokenHtml } from "./rows.js";

const SPANS = [3, 10, 30, 100, 300]; // the x axis grows in these steps, so early trees have room
const TOKEN_ROOM = 1.6; // em
const GRID = "rgba(136,145,163,0.25)";

/** @typedef {{ key: string, html: Html, colour: string, heights: number[], goal: number | null, row: number | null }} Mover */

export class ChartPane {
  /** @type {boolean | null} */
  #wantsStairs = null;

  /** @param {HTMLElement} element @param {import("./plots.js").Plots} plots @param {() => void} redraw */
  constructor(element, plots, redraw) {
    this.element = element;
    this.plots = plots;
    const head = append(
      element,
      `<div class="head"><b></b><span></span><button type="button" hidden></button></div>`,
    );
    this.toggle = one(head, "button");
    this.area = append(
      element,
      `<div class="area" aria-hidden="true"><div class="plot"></div><div class="now"><span></span></div>
        <svg class="stairs"><path/><path class="earlier"/></svg><div class="goals"></div><div class="movers"></div></div>`,
    );
    this.caption = append(element, `<p class="legend"></p>`);
    this.elements = new KeyedElements(one(this.area, ".movers"));
    this.toggle.onclick = () => {
      this.#wantsStairs = !this.area.matches(".has-stairs");
      redraw();
    };
  }

  /** @param {View} view */
  draw(view) {
    const { picture, manifest, say, em } = view;
    const chart = /** @type {ChartPart} */ (view.part(`chart/${picture.chart}`));
    const canStep = chart.stairs && (!picture.showsNewRow || picture.tree === "all");
    const stairs = canStep && (this.#wantsStairs ?? !manifest.hasClasses) ? chart.stairs : null;
    setHtml(one(this.element, ".head b"), escape(chart.title));
    const hasEarlier = stairs ? stairs.earlier : chart.earlier;
    setHtml(
      one(this.element, ".head span"),
      hasEarlier ? `<i class="dashes"></i>${escape(say("dashed"))}` : "",
    );
    setHtml(this.caption, stairs ? "" : escape(chart.caption));
    this.toggle.hidden = !canStep;
    setHtml(
      this.toggle,
      escape(stairs ? say("by_tree") : say("by_column", { column: chart.stairs?.column ?? "" })),
    );
    this.area.classList.toggle("has-stairs", stairs !== null);

    const [width, height] = view.sizeOf(this.area);
    const margin = {
      l: Math.round((manifest.hasClasses ? 2.1 : 3.1) * em),
      r: 4,
      t: 2,
      b: Math.round(1.5 * em),
      pad: 0,
    };
    const [across, up] = [width - margin.l - margin.r, height - margin.t - margin.b];
    const movers = moversOf(view, chart).filter(
      ({ row }) => !stairs || stairs.places[row ?? -1] !== undefined,
    );
    const seats = chart.members.length + 1;
    const lane = Math.min((seats * TOKEN_ROOM + 0.4) * em, 0.62 * across);
    const done = picture.done ?? 0;
    const span = Math.min(
      SPANS.find((trees) => trees >= Math.max(done, view.scene.round)) ?? Infinity,
      manifest.roundCount,
    );
    const xRange = stairs
      ? [stairs.edges[0], stairs.edges[stairs.edges.length - 1]]
      : [0, (span * across) / (across - lane)];
    // A start of 0 would squeeze every later staircase, and the ends need room for a token.
    const ends =
      stairs && done ? [...stairs.heights.slice(1).flat(), ...stairs.traces.flatMap((dots) => dots.y)] : [];
    const [least, most] =
      ends.length && !manifest.hasClasses ? [Math.min(...ends), Math.max(...ends)] : chart.range;
    const spare = ((most - least || Math.abs(most) || 1) * 1.15 * em) / Math.max(up - 2.3 * em, 1);
    const [low, high] = [least - spare, most + spare];
    /** @param {number} value */
    const x = (value) => margin.l + ((value - xRange[0]) / (xRange[1] - xRange[0])) * across;
    /** @param {number} value */
    const y = (value) => margin.t + clamp((high - value) / (high - low), 0, 1) * up;

    const lines = stairs
      ? []
      : movers.filter(({ key, row }) => key === "new" || (row !== null && row === view.followed));
    const { tickvals } = treeTicks(span, (across - lane) / em);
    const tick = { tickfont: { size: Math.round(0.87 * em) }, fixedrange: true, zeroline: false };
    this.plots.draw(
      one(this.area, ".plot"),
      [chart, stairs, span, width, height, low, high, lines.map(({ key }) => key).join()],
      () => ({
        data: stairs?.traces ?? [...(chart.earlier ?? []), ...chart.traces, ...lines.map(emphasised)],
        layout: {
          width,
          height,
          margin,
          showlegend: false,
          paper_bgcolor: "transparent",
          plot_bgcolor: "transparent",
          xaxis: {
            ...tick,
            range: xRange,
            showgrid: false,
            ...(stairs ? {} : { tickvals }),
          },
          yaxis: {
            ...tick,
            range: [low, high],
            gridcolor: GRID,
            ...(manifest.hasClasses ? { tickvals: [0, 0.5, 1] } : {}),
          },
        },
      }),
    );
    this.area.style.setProperty("--reached", `${stairs ? across : x(done) - margin.l}px`);
    // A tick is shown whole or not at all, since a part of 10 would read as 1.
    const lastTick = tickvals.findLast((trees) => x(trees) + 0.9 * em < x(done));
    const ticked = lastTick === undefined ? 0 : x(lastTick) + 0.9 * em;
    this.area.style.setProperty("--ticked", `${stairs ? width : ticked}px`);
    Object.assign(one(this.area, ".now").style, {
      transform: translation([x(done), margin.t]),
      width: `${lane}px`,
      height: `${up}px`,
    });
    const when = done
      ? say(manifest.classes.length > 2 ? "after_round" : "after_tree", { done })
      : say("first_guess");
    setHtml(one(this.area, ".now span"), escape(when));
    // The labels go on the side of the tokens that has more room. A long one loses its start, not its class.
    const [left, right] = stairs ? [across, 0] : [x(done) - margin.l, width - margin.r - x(done) - lane];
    const side = `${left > right ? "left" : "right"}:0;max-width:${Math.max(left, right, 3 * em) - 2}px`;
    const goals = chart.goals.map(({ at, name }) => {
      const [, start = "", end = name] = name.match(/^(.*)( [=≠] .*)$/s) ?? [];
      const label = `<span style="${side}"><i>${escape(start)}</i><i>${escape(end)}</i></span>`;
      return `<div class="${at ? "high" : "low"}" style="top:${y(at)}px;left:${margin.l}px">${label}</div>`;
    });
    setHtml(one(this.area, ".goals"), goals.join("") + (stairs ? `<b>${escape(stairs.column)}</b>` : ""));
    all(this.area, ".stairs path").forEach((path, isEarlier) => {
      const { edges = [], heights = [] } = (isEarlier ? stairs?.earlier : stairs) ?? {};
      const within = (/** @type {number} */ at) => clamp(x(edges[at]), margin.l, width - margin.r);
      const steps = heights[done]?.map(
        (level, at) => `${at ? "L" : "M"}${within(at)} ${y(level)}L${within(at + 1)} ${y(level)}`,
      );
      path.setAttribute("d", picture.done === null ? "" : (steps?.join("") ?? ""));
    });

    const pitch = (lane - 0.4 * em) / seats;
    this.area.classList.toggle("is-crowded", (stairs ? across / seats : pitch) < 0.95 * em);
    (picture.done === null && !stairs ? [] : movers).forEach((mover, at) => {
      const seat = x(done) + 0.2 * em + (at + (movers.length < seats ? 1 : 0.5)) * pitch;
      this.#drawMover(view, mover, stairs ? x(stairs.places[mover.row ?? 0]) : seat, y, stairs !== null);
    });
    this.elements.removeUnused();
  }

  /** @param {View} view @param {Mover} mover @param {number} x @param {(value: number) => number} y @param {boolean} standsAtGoal puts the token at its observed value */
  #drawMover(view, { key, html, colour, heights, goal, row }, x, y, standsAtGoal) {
    const { done, hasGaps, showsChange } = view.picture;
    const [now, before] = [heights[done ?? 0], heights[Math.max((done ?? 0) - 1, 0)]].map(y);
    const element = this.elements.use(
      key,
      `<div><i class="gap"></i><i class="goal"></i><i class="was"></i><div class="member"></div></div>`,
    );
    const isWorse = row !== null && factsOf(view, row)?.isWorse;
    element.className = classes({
      mover: true,
      worse: isWorse,
      "has-goal": goal !== null && !view.manifest.hasClasses,
      changed: showsChange,
    });
    element.style.setProperty("--colour", colour);
    const gap = goal === null || !hasGaps ? 0 : y(goal) - now;
    one(element, ".gap").style.transform = `${translation([x, now])} scaleY(${(gap / 100).toFixed(4)})`;
    one(element, ".goal").style.transform = translation([x, y(goal ?? 0)]);
    one(element, ".was").style.transform = translation([x, before]);
    one(element, ".member").style.transform = translation([x, standsAtGoal ? y(goal ?? 0) : now]);
    setHtml(one(element, ".member"), html);
  }
}

/** Returns a marker for each row or each band's middle, and then one for the new or the followed row.
 * @param {View} view @param {ChartPart} chart @returns {Mover[]} */
function moversOf(view, chart) {
  const { manifest, followed, scene } = view;
  /** @type {Mover[]} */
  const movers = chart.members.map(({ row, class: place, trace, goal }, at) => ({
    ...{ key: row === null ? `band ${at}` : `${row}`, row, goal, heights: chart.traces[trace].y },
    html: row === null ? `<i class="token" ${lookOf(manifest, place)}></i>` : tokenHtml(view, row, place),
    colour: manifest.classes[place].colour,
  }));
  if (scene.newRow)
    return [
      ...movers,
      { key: "new", row: null, html: newTokenHtml(view), colour: "#7c5ce6", ...scene.newRow.line },
    ];
  if (followed === null || manifest.hasTokens) return movers;
  const line = /** @type {Line | undefined} */ (view.part(`line/${view.picture.chart}/${followed}`));
  const facts = factsOf(view, followed);
  if (!line || !facts) return movers;
  const { colour } = manifest.classes[facts.class];
  const html = tokenHtml(view, followed, facts.class);
  return [...movers, { key: `${followed}`, row: followed, html, colour, ...line }];
}

/** @param {Mover} mover */
function emphasised({ key, heights }) {
  return {
    type: "scatter",
    mode: "lines",
    y: heights,
    line: { width: 4, color: key === "new" ? "#7c5ce6" : "#e0a400" },
  };
}

/** @param {number} span in trees @param {number} room in em */
function treeTicks(span, room) {
  const every = [1, 2, 5, 10, 20, 50, 100, 200].find((trees) => (trees / span) * room > 2.4) ?? 500;
  return { tickvals: Array.from({ length: Math.floor(span / every) + 1 }, (_, at) => at * every) };
}
