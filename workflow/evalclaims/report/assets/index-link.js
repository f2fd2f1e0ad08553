// A report that was forwarded alone has left its benchmark's folder, and has no index to link to.
for (const link of document.querySelectorAll("#all-reports")) {
  const folder = `/${encodeURIComponent(link.dataset.folder)}/`;
  link.hidden = !location.pathname.replace(/[^/]*$/, "").endsWith(folder);
}
