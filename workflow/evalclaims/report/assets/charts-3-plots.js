// The panels with two axes: bump plots, scatter plots and heatmaps.

function seriesLine(series, x, y, look) {
  const known = [...series.x.keys()].filter((i) => series.y[i] !== null);
  const points = known.map((i) => `${x(series.x[i]).toFixed(1)},${y(series.y[i]).toFixed(1)}`);
  const line = { points: points.join(" "), fill: "none", stroke: series.colour };
  return svgElement("polyline", { ...line, "stroke-linejoin": "round", ...look });
}

/** Ranks stand at the left and names at the right, so that neither runs into the other. */
function linesPanel(panel, width) {
  const weight = (line) => (line.bold ? "bold" : "normal");
  const longest = Math.max(...panel.lines.map((line) => textWidth(line.name, weight(line))));
  const room = Math.min(longest, 0.48 * width);
  const step = longest > room ? 2 * CHART_FONT.line + 3 : 19;
  const y = (place) => (place - 0.5) * step;
  const values = panel.lines.flatMap((line) => line.x);
  const x = axisScale(panel.x, values, 22, width - room - 8);
  const frame = bottomAxis(panel.x, x, panel.lines.length * step + 2, width, panel.rules);
  const rank = { "text-anchor": "end", fill: "quiet" };
  const ranks = panel.lines.map((_, i) => svgText(18, y(i + 1), `${i + 1}`, rank));
  const lines = panel.lines.map((line) => {
    const name = wrappedText(line.name, room, weight(line), 2);
    const end = y(line.y.at(-1));
    const top = end - (name.length * CHART_FONT.line) / 2;
    return svgElement("g", { class: "chart-mark" }, [
      svgTooltip(line.name),
      seriesLine(line, x.at, y, { "stroke-width": line.bold ? 3.5 : 1.5 }),
      chartMark("dot", x.at(line.x.at(-1)), end, line.colour),
      svgLines(width - room, top, name, { "font-weight": weight(line) }),
    ]);
  });
  return stackedDrawings(
    textDrawing(panel.y.label, width, { fill: "quiet" }),
    { nodes: [frame.nodes, ranks, lines], height: frame.height },
    chartLegend([], panel.rules, width),
  );
}

function scatterPanel(panel, width) {
  const height = Math.min(0.7 * width, 320);
  const values = (axis) => [...panel.points, ...panel.fits].flatMap((series) => series[axis]);
  const y = axisScale(panel.y, values("y"), height, 8, 45);
  const left = widestText(y.ticks.map((tick) => tick.text)) + 6;
  const x = axisScale(panel.x, values("x"), left, width - 6);
  const frame = bottomAxis(panel.x, x, height, width);
  const grid = y.ticks.map(({ value, text }) => {
    const level = y.at(value);
    const line = { x1: left, x2: x.end, y1: level, y2: level, "stroke-opacity": 0.6 };
    return [
      svgElement("line", { ...line, stroke: "line" }),
      svgText(left - 6, level, text, { "text-anchor": "end", fill: "quiet" }),
    ];
  });
  // Shapes tell the series apart without colour, as in print.
  const shapes = ["small", "diamond", "dot", "bar"];
  const sets = panel.points.map((set, i) => ({
    ...set,
    shape: set.bold ? "ring" : shapes[i % shapes.length],
  }));
  const points = sets.map((set) =>
    set.labels.map((label, i) => {
      if (set.x[i] === null || set.y[i] === null) return null;
      const said = `${label}: ${axisText(panel.x, set.x[i])}, ${axisText(panel.y, set.y[i])}`;
      const mark = chartMark(set.shape, x.at(set.x[i]), y.at(set.y[i]), set.colour);
      return svgElement("g", { class: "chart-mark" }, svgTooltip(said), mark);
    }),
  );
  const fits = panel.fits.map((fit) => seriesLine(fit, x.at, y.at, { "stroke-width": 1.2 }));
  return stackedDrawings(
    textDrawing(`↑ ${panel.y.label}`, width, { fill: "quiet" }),
    { nodes: [frame.nodes, grid, fits, points], height: frame.height },
    chartLegend(sets, [], width),
  );
}

/** Columns that do not fit go into further blocks below. */
function heatmapPanel(panel, width) {
  const left = Math.min(widestText(panel.rows), 0.4 * width) + 6;
  const across = Math.max(1, Math.floor((width - left) / 32));
  const blocks = [];
  for (let first = 0; first < panel.columns.length; first += across) {
    blocks.push(heatmapBlock(panel, first, first + across, left));
  }
  const key = [
    { name: "same order", shape: "bar", colour: "series-1" },
    { name: "opposite order", shape: "bar", colour: "series-2" },
  ];
  return stackedDrawings(...blocks, chartLegend(key, [], width));
}

function heatmapBlock(panel, first, last, left) {
  const columns = panel.columns.slice(first, last);
  const top = Math.min(widestText(columns), 180) + 6;
  const heads = columns.map((name, i) => {
    const text = svgText(0, 0, shortenedText(name, top - 6), { transform: "rotate(-90)" });
    return svgGroup(left + 32 * i + 16, top - 5, svgTooltip(name), text);
  });
  const rows = panel.rows.map((name, row) => {
    const label = svgText(left - 6, 10, shortenedText(name, left - 6), { "text-anchor": "end" });
    const cells = panel.values[row]
      .slice(first, last)
      .map((value, i) => value !== null && heatmapCell(left + 32 * i, value, name, columns[i]));
    return svgGroup(0, top + 22 * row, svgTooltip(name), label, cells);
  });
  return { nodes: [heads, rows], height: top + 22 * rows.length + 12 };
}

function heatmapCell(x, value, row, column) {
  const fill = value < 0 ? "series-2" : "series-1";
  const shade = { fill, "fill-opacity": 0.6 * Math.abs(value) };
  const text = value.toFixed(2).replace("1.00", "1").replace("0.", ".").replace("-", "−");
  return svgElement("g", { class: "chart-mark" }, [
    svgTooltip(`${column} and ${row}: ${value.toFixed(2)}`),
    svgElement("rect", { x, y: 0, width: 31, height: 21, ...shade }),
    svgText(x + 15.5, 10, text, { "text-anchor": "middle" }),
  ]);
}
