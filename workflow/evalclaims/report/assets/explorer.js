// What the leaderboard, the pair picker and the task weights share.

// biome-ignore lint/correctness/noUnusedVariables: the three scripts use it
const explorer = {
  /** Calls `start` with the data of explorer.py, if the page has this element. */
  async run(id, start) {
    const element = document.getElementById(id);
    if (!element) return;
    this.data ??= unpack(document.getElementById("explorer-data"));
    start(await this.data);
    element.dataset.ready = "";
  },

  count: (number) => number.toLocaleString("en"),

  score(value, { factor, decimals, sign }) {
    return value === null ? "" : (factor * value).toFixed(decimals).replace("-", "−") + sign;
  },

  /** With more decimals where it would otherwise look like no gap. */
  gap(value, { factor, decimals }) {
    const size = Math.abs(factor * value);
    if (size === Infinity) return value > 0 ? "∞" : "−∞";
    if (size < 1e-9) return (0).toFixed(decimals);
    const shown = Math.max(decimals, Math.ceil(-Math.log10(size) - 1e-9));
    return (value < 0 ? "−" : "") + size.toFixed(shown);
  },

  /** A quoted YAML string. JSON's are such, but for the characters that YAML does not take raw. */
  quoted(text) {
    const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
  },

  /** Config to copy or to save. */
  config(file, text) {
    const onclick = () => download(file, "text/yaml", text);
    const save = el("button", { type: "button", onclick }, "Download this config");
    return el("div", {}, el("pre", { tabindex: 0 }, text), save);
  },

  /** The first cell of each row names it. */
  table(headings, rows) {
    const cell = (text, at) => (at ? el("td", {}, text) : el("th", { scope: "row" }, text));
    const head = el(
      "tr",
      {},
      headings.map((text) => el("th", { scope: "col" }, text)),
    );
    const body = rows.map((row) => el("tr", {}, row.map(cell)));
    return el("table", { class: "listing" }, el("thead", {}, head), el("tbody", {}, body));
  },

  /** Returns a function that draws the start of a list. A button in `footer` draws more of it. */
  pager(footer, first, draw) {
    let [list, most] = [[], first];
    const status = el("span", { class: "quiet", role: "status", tabindex: -1 });
    const more = el("button", { type: "button" }, "Show more");
    const show = (next) => {
      list = next;
      const shown = list.slice(0, most);
      draw(shown);
      more.hidden = shown.length === list.length;
      const part = more.hidden ? "" : `Showing ${this.count(most)} of ${this.count(list.length)}.`;
      status.textContent = list.length ? part : "Nothing matches.";
    };
    more.addEventListener("click", () => {
      most *= 4;
      show(list);
      if (more.hidden) status.focus({ preventScroll: true });
    });
    footer.replaceChildren(el("p", { class: "more" }, status, more));
    return show;
  },
};
