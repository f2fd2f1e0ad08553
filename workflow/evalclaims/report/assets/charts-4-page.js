// Lays out each chart's panels at the width that it has, and offers it as a file.

const CHART_PANELS = {
  rows: { draw: rowsPanel, leastWidth: 400 },
  lines: { draw: linesPanel, leastWidth: 440 },
  scatter: { draw: scatterPanel, leastWidth: 280 },
  heatmap: { draw: heatmapPanel, leastWidth: 440 },
  note: { draw: (note, width) => textDrawing(note.text, width, { fill: "quiet" }), leastWidth: 0 },
};
const CHART_GUTTER = 28;
// Fits A4 and Letter. The page has not yet its printed width when it learns of the printing.
const CHART_PRINT_WIDTH = 680;

/** The panels in reading order, spread evenly over as few lines as they fit in. */
function chartDrawing(chart, width) {
  const least = Math.max(...chart.panels.map((panel) => CHART_PANELS[panel.kind].leastWidth));
  const fit = Math.max(1, Math.floor((width + CHART_GUTTER) / (least + CHART_GUTTER)));
  const across = Math.ceil(chart.panels.length / Math.ceil(chart.panels.length / fit));
  const lines = [];
  for (let first = 0; first < chart.panels.length; first += across) {
    lines.push(panelsAbreast(chart.panels.slice(first, first + across), width));
  }
  return stackedDrawings(...lines);
}

function panelsAbreast(panels, width) {
  const step = (width + CHART_GUTTER) / panels.length;
  const own = step - CHART_GUTTER;
  const drawings = panels.map((panel) =>
    stackedDrawings(
      textDrawing(panel.title, own, { weight: "bold" }),
      CHART_PANELS[panel.kind].draw(panel, own),
    ),
  );
  const nodes = drawings.map((drawing, i) => svgGroup(i * step, 0, drawing.nodes));
  return { nodes, height: Math.max(...drawings.map((drawing) => drawing.height)) + 14 };
}

function chartSvg(chart, drawing, width, margin) {
  const height = Math.ceil(drawing.height) + 2 * margin;
  const frame = { width, height, viewBox: `0 0 ${width} ${height}` };
  const font = { "font-size": CHART_FONT.size, "font-family": CHART_FONT.family };
  return svgElement("svg", { ...frame, ...font, role: "img", "aria-label": svgSafe(chart.title) }, [
    svgElement("desc", {}, svgSafe(chart.caption)),
    svgElement("rect", { width, height, fill: "paper" }),
    svgGroup(margin, margin, drawing.nodes),
  ]);
}

/** A file that stands alone: with its title and caption, and with colours in place of variables. */
function chartFile(chart) {
  const [width, margin] = [960, 16];
  const drawing = stackedDrawings(
    textDrawing(chart.title, width, { weight: "bold" }),
    textDrawing(chart.caption, width, { fill: "quiet" }),
    { nodes: [], height: 10 },
    chartDrawing(chart, width),
  );
  const svg = chartSvg(chart, drawing, width + 2 * margin, margin);
  const colours = getComputedStyle(document.documentElement);
  const resolved = (_, name) => colours.getPropertyValue(name);
  for (const element of svg.querySelectorAll("[style]")) {
    element.style.cssText = element.style.cssText.replace(/var\((--[\w-]+)\)/g, resolved);
  }
  return new XMLSerializer().serializeToString(svg);
}

async function showChart(figure) {
  const chart = await unpack(figure.querySelector("script"));
  const holder = el("div", { class: "chart-drawing" });
  const onclick = () => download(`${chart.name}.svg`, "image/svg+xml", chartFile(chart));
  const label = `Download SVG: ${chart.title}`;
  figure.append(holder, el("button", { "aria-label": label, onclick }, "Download SVG"));
  let drawnAt = 0;
  let printing = false;
  const draw = () => {
    const width = printing ? CHART_PRINT_WIDTH : holder.clientWidth;
    if (!width || width === drawnAt) return;
    drawnAt = width;
    holder.replaceChildren(chartSvg(chart, chartDrawing(chart, width - 4), width, 2));
  };
  for (const event of ["beforeprint", "afterprint"]) {
    addEventListener(event, () => {
      printing = event === "beforeprint";
      draw();
    });
  }
  draw();
  // Drawing changes the holder's height, which an observer may not do within its own call.
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(holder);
}

document.querySelectorAll("figure.chart").forEach(showChart);
