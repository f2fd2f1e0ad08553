// Scales, axes, marks and legends, which all kinds of panel share.

const AXIS_UNITS = {
  number: { factor: 1, suffix: "" },
  whole: { factor: 1, suffix: "" },
  share: { factor: 100, suffix: "%" },
  percentage: { factor: 1, suffix: "%" },
  points: { factor: 100, suffix: "" },
};

function axisText(axis, value, digits = { maximumSignificantDigits: 4 }) {
  const { factor, suffix } = AXIS_UNITS[axis.unit];
  const text = (value * factor).toLocaleString("en-US", { signDisplay: "negative", ...digits });
  return text.replace("-", "−") + suffix;
}

/** About `count` round values between two ends, each with its text. */
function axisTicks(axis, low, high, count) {
  const rough = Math.max((high - low) / count, axis.unit === "whole" ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= 0.8 * rough);
  const first = Math.ceil(low / step);
  const values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => first + i);
  const digits = { maximumSignificantDigits: 12 };
  return values.map((i) => ({ value: i * step, text: axisText(axis, i * step, digits) }));
}

/** As `axisScale`, by ratios. Values of 0 or less lie at its start. */
function logScale(axis, values, start, end) {
  const powers = values.filter((value) => value > 0).map(Math.log10);
  const { at } = axisScale({ ...axis, log: false }, powers, start, end);
  const place = (value) => (value > 0 ? at(Math.log10(value)) : start);
  const [first, last] = [Math.floor(Math.min(...powers)), Math.ceil(Math.max(...powers))];
  const ticks = Array.from({ length: last - first + 1 }, (_, i) => 10 ** (first + i))
    .flatMap((power) => (last - first > 3 ? [power] : [power, 3 * power]))
    .filter((value) => place(value) >= start && place(value) <= end)
    .map((value) => ({ value, text: axisText(axis, value) }));
  return { at: place, ticks, start, end };
}

/** Maps values to pixels from `start` to `end`, with ticks about `spacing` pixels apart. */
function axisScale(axis, values, start, end, spacing = 60) {
  if (axis.log) return logScale(axis, values, start, end);
  const known = [...values, ...axis.covers].filter(Number.isFinite);
  const least = known.length ? Math.min(...known) : 0;
  const most = known.length ? Math.max(...known) : 1;
  const alike = most - least <= 1e-9 * Math.abs(most);
  const margin = alike ? 0.05 * (Math.abs(most) || 1) : 0.03 * (most - least);
  const [low, high] = [least - margin, most + margin];
  const count = Math.max(3, Math.abs(end - start) / spacing);
  const at = (value) => start + ((value - low) / (high - low)) * (end - start);
  return { at, ticks: axisTicks(axis, low, high, count), start, end };
}

/** Grid lines and rules through a plot of some height, with the labelled axis below it. */
function bottomAxis(axis, x, height, width, rules = []) {
  const vertical = (value, look) =>
    svgElement("line", { x1: x.at(value), x2: x.at(value), y1: 0, y2: height, ...look });
  const nodes = [
    x.ticks.map(({ value }) => vertical(value, { stroke: "line", "stroke-opacity": 0.6 })),
    rules.map((rule) => vertical(rule.at, { stroke: rule.colour, "stroke-dasharray": "4 3" })),
    svgElement("line", { x1: x.start, x2: x.end, y1: height, y2: height, stroke: "quiet" }),
  ];
  const centred = { "text-anchor": "middle", fill: "quiet" };
  const inside = (centre, span) => Math.max(span / 2, Math.min(centre, width - span / 2));
  let free = 0;
  for (const { value, text } of x.ticks) {
    const span = textWidth(text);
    const centre = inside(x.at(value), span);
    if (centre - span / 2 < free) continue;
    nodes.push(svgText(centre, height + 11, text, centred));
    free = centre + span / 2 + 5;
  }
  const lines = wrappedText(axis.label, width);
  const centre = inside((x.start + x.end) / 2, widestText(lines));
  nodes.push(svgLines(centre, height + 20, lines, centred));
  return { nodes, height: height + 24 + lines.length * CHART_FONT.line };
}

/** A mark of some shape, centred on a point. */
function chartMark(shape, x, y, colour) {
  const path = (steps, look) =>
    svgElement("path", { d: `M${x.toFixed(1)} ${y.toFixed(1)}${steps}`, ...look });
  const circle = (r, look) => svgElement("circle", { cx: x, cy: y, r, fill: colour, ...look });
  const shapes = {
    dot: () => circle(3.5),
    faint: () => circle(3.5, { "fill-opacity": 0.35 }),
    small: () => circle(2.8, { "fill-opacity": 0.7 }),
    ring: () => circle(5.5, { fill: "none", stroke: colour, "stroke-width": 1.3 }),
    diamond: () => path("m0 -4.5l4.5 4.5l-4.5 4.5l-4.5 -4.5z", { fill: colour }),
    tick: () => path("m0 -6v12", { stroke: colour, "stroke-width": 2 }),
    bar: () => path("m-5 -4h10v8h-10z", { fill: colour, "fill-opacity": 0.55 }),
    range: () => path("m-5 0h10", { stroke: colour, "stroke-width": 3 }),
    rule: () => path("m0 -7v14", { stroke: colour, "stroke-dasharray": "4 2" }),
  };
  return shapes[shape]();
}

/** The named ones of some marks and rules, in as many lines as they need. */
function chartLegend(marks, rules, width) {
  const entries = [...marks, ...rules.map((rule) => ({ ...rule, shape: "rule" }))];
  const nodes = [];
  let [x, y] = [0, 0];
  for (const { name, shape, colour } of entries.filter((entry) => entry.name)) {
    const text = shortenedText(name, width - 16);
    const span = 16 + textWidth(text);
    if (x + span > width) [x, y] = [0, y + 18];
    nodes.push(chartMark(shape, x + 6, y + 9, colour), svgText(x + 16, y + 9, text));
    x += span + 14;
  }
  return { nodes, height: nodes.length ? y + 20 : 0 };
}
