// What the other scripts share. The page joins all scripts, in the order of their names.

/** A new element. An attribute named "onclick" or the like is a listener; children stay text. */
function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The page's security policy refuses a style that is set as an attribute.
    else if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => ![null, undefined, false].includes(child)));
  return element;
}

/** The value that `packed` of packing.py wrote as an element's text. */
async function unpack(element) {
  const text = atob(element.textContent.trim());
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/** Offer some text as a file. */
function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** CSV from an object with a list for each column. No text in it can run as a formula. */
function csv(columns) {
  const field = (value) => {
    let text = Array.isArray(value) ? value.join(", ") : String(value ?? "");
    if (typeof value !== "number" && value !== "-Infinity" && /^\s*[=+\-@]/.test(text)) {
      text = `'${text}`;
    }
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const lists = Object.values(columns);
  const rows = lists[0].map((_, row) => lists.map((list) => list[row]));
  return [Object.keys(columns), ...rows].map((row) => `${row.map(field).join(",")}\n`).join("");
}
