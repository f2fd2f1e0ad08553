// SVG elements, and text that fits a given width. Chart sizes are in CSS pixels.

const CHART_FONT = { size: 12, family: "system-ui, Helvetica, Arial, sans-serif", line: 15 };
const chartRuler = document.createElement("canvas").getContext("2d");

/** A new SVG element. `fill` and `stroke` name colour variables of the page. */
function svgElement(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "fill" || name === "stroke") {
      element.style[name] = value === "none" ? value : `var(--${value})`;
    } else {
      element.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
    }
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

function svgGroup(x, y, ...children) {
  return svgElement("g", { transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})` }, children);
}

/** Without the control characters that an SVG file cannot hold. */
function svgSafe(text) {
  return text.toWellFormed().replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
}

function svgTooltip(text) {
  return svgElement("title", {}, svgSafe(text));
}

/** One line of text, with its middle at height `y`. */
function svgText(x, y, text, look = {}) {
  return svgElement("text", { x, y: y + 4, fill: "ink", ...look }, svgSafe(text));
}

/** Lines of text, from `top` down. */
function svgLines(x, top, lines, look = {}) {
  return lines.map((line, i) => svgText(x, top + (i + 0.5) * CHART_FONT.line, line, look));
}

function textWidth(text, weight = "normal") {
  chartRuler.font = `${weight} ${CHART_FONT.size}px ${CHART_FONT.family}`;
  return Math.ceil(chartRuler.measureText(text).width);
}

function widestText(texts, weight) {
  return Math.max(0, ...texts.map((text) => textWidth(text, weight)));
}

/** Text that is too long loses its middle, where names differ least. */
function shortenedText(text, width, weight) {
  const letters = [...text];
  let shown = text;
  for (let half = Math.min(letters.length >> 1, width >> 2); half > 0; half--) {
    if (textWidth(shown, weight) <= width) break;
    shown = `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
  }
  return shown;
}

/** Lines no wider than `width`. The last of `most` lines is shortened to hold the rest. */
function wrappedText(text, width, weight = "normal", most = Infinity) {
  const lines = [];
  for (const word of text.match(/[^ _/-]{1,12}[ _/-]*|[ _/-]+/gu) ?? []) {
    const longer = `${lines.at(-1)}${word}`;
    const fits = lines.length === most || textWidth(longer.trimEnd(), weight) <= width;
    if (lines.length && fits) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => shortenedText(line.trim(), width, weight));
}

/** A drawing is { nodes, height }. This one has the given drawings below each other. */
function stackedDrawings(...drawings) {
  let height = 0;
  const nodes = drawings.map((drawing) => {
    const group = svgGroup(0, height, drawing.nodes);
    height += drawing.height;
    return group;
  });
  return { nodes, height };
}

function textDrawing(text, width, { weight = "normal", fill = "ink" } = {}) {
  const lines = wrappedText(text, width, weight);
  const height = lines.length ? lines.length * CHART_FONT.line + 4 : 0;
  return { nodes: svgLines(0, 0, lines, { "font-weight": weight, fill }), height };
}
