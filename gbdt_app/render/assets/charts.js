for (const holder of document.querySelectorAll(".chart")) {
  const { data, layout } = JSON.parse(holder.dataset.chart);
  layout.font.family = getComputedStyle(holder).fontFamily;
  Plotly.newPlot(holder, data, { ...layout, width: holder.clientWidth }, { staticPlot: true });
}
