// Draws the charts of an exported document. The player draws those on its own stage.
for (const holder of /** @type {NodeListOf<HTMLElement>} */ (
  document.querySelectorAll(".chart[data-chart]:not(.lab-stage *)")
)) {
  const { data, layout } = JSON.parse(holder.dataset.chart ?? "");
  layout.font.family = getComputedStyle(holder).fontFamily;
  window.Plotly.react(holder, data, { ...layout, width: holder.clientWidth }, { staticPlot: true });
}
