// The panel of labelled rows with dots, intervals or bars.

/** Names stand beside their rows if they fit, and else above them. */
function rowsPanel(panel, width) {
  const names = widestText(panel.names);
  const beside = names <= 0.5 * width;
  const step = beside ? 20 : 38;
  const y = (row) => (beside ? 10 : 24) + Math.round(row) * step + 20 * (row - Math.round(row));
  const values = panel.marks.flatMap((marks) => [marks.values, marks.low, marks.high].flat());
  values.push(...panel.rules.map((rule) => rule.at));
  const x = axisScale(panel.axis, values, beside ? names + 12 : 4, width - 6);
  const frame = bottomAxis(panel.axis, x, panel.names.length * step + 2, width, panel.rules);
  const labels = panel.names.map((name, row) => {
    const text = beside
      ? svgText(names, y(row), name, { "text-anchor": "end" })
      : svgText(0, y(row) - 14, shortenedText(name, width));
    const guide = { x1: x.start, x2: x.end, y1: y(row), y2: y(row), stroke: "line" };
    return svgElement("g", {}, svgTooltip(name), text, svgElement("line", guide));
  });
  const drawn = panel.marks.filter((marks) => marks.values.some((value) => value !== null));
  const nodes = [frame.nodes, labels, drawn.map((marks) => rowMarks(panel, marks, x, y))];
  return stackedDrawings({ nodes, height: frame.height }, chartLegend(drawn, panel.rules, width));
}

function rowMarks(panel, marks, x, y) {
  const { shape, colour } = marks;
  return marks.values.map((value, i) => {
    const row = marks.rows?.[i] ?? i;
    if (value === null) return null;
    if (value === "Infinity") {
      return svgText(x.end, y(row), "never", { "text-anchor": "end", fill: "quiet" });
    }
    const span = (from, to, look) => {
      const ends = { x1: Math.max(x.at(from), x.start), x2: Math.min(x.at(to), x.end) };
      return svgElement("line", { ...ends, y1: y(row), y2: y(row), stroke: colour, ...look });
    };
    const limits = [marks.low?.[i], marks.high?.[i]];
    const limited = limits.every((limit) => limit !== null && limit !== undefined);
    const range = limited && limits.map((limit) => axisText(panel.axis, limit)).join(" to ");
    const said = [marks.name, shape !== "range" && axisText(panel.axis, value), range];
    const thickness = shape === "range" ? 3 : 1.6;
    const nodes = [
      svgTooltip(`${panel.names[Math.round(row)]}: ${said.filter(Boolean).join(", ")}`),
      limited && span(...limits, { "stroke-width": thickness, "stroke-linecap": "round" }),
    ];
    if (shape === "bar") nodes.push(span(0, value, { "stroke-width": 10, "stroke-opacity": 0.55 }));
    else if (shape !== "range") nodes.push(chartMark(shape, x.at(value), y(row), colour));
    return svgElement("g", { class: "chart-mark" }, nodes);
  });
}
