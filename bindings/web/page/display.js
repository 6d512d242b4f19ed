// Words, tables, pictures and files. Whatever came from a link, a paste or the library is only ever set as text.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** Sets the text of each element, by its id. @param {Record<string, string>} texts */
export function say(texts) {
  for (const [id, text] of Object.entries(texts)) {
    // A screen reader would repeat a text that is set again.
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
}

/** Says which buttons would do something. One that is really disabled would lose the focus. @param {Record<string, boolean>} buttons */
export function enable(buttons) {
  for (const [id, isEnabled] of Object.entries(buttons)) byId(id).ariaDisabled = String(!isEnabled);
}

/** @param {number} number */
const threeFigures = (number) => (number >= 100 ? number.toFixed(0) : number.toPrecision(3));

/** @param {import("./runner.js").Timed[]} results */
export function showTimes(results) {
  const fastest = Math.min(...results.map(({ seconds }) => seconds ?? Infinity));
  const cells = results.map(({ label, status, answer, nodes, seconds }) => {
    const times = seconds === null ? [status, ""] : [`${threeFigures(1000 * seconds)} ms`, threeFigures(seconds / fastest)];
    return [label, answer ?? "", String(nodes ?? ""), ...times];
  });
  const table = /** @type {HTMLTableElement} */ (document.getElementById("times"));
  table.replaceChildren();
  for (const [row, texts] of (results.length > 0 ? [["Engine", "Answer", "Nodes", "Mean time", "Relative"], ...cells] : []).entries()) {
    const cell = (/** @type {string} */ textContent, /** @type {number} */ column) => Object.assign(document.createElement(row && column ? "td" : "th"), { textContent });
    table.insertRow().append(...texts.map(cell));
  }
}

/** Shows a picture in SVG, or none. @param {BlobPart | null} svg @param {string} caption */
export function showPicture(svg, caption) {
  const image = /** @type {HTMLImageElement} */ (document.getElementById("drawing"));
  URL.revokeObjectURL(image.src);
  image.hidden = !svg;
  image.alt = caption;
  if (svg) image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
}

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows the page that `explain --html` writes, in a frame that can reach nothing of this one. @param {BlobPart} html @param {string} step */
export function showViewer(html, step) {
  const address = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  const frame = Object.assign(document.createElement("iframe"), { title: "The search, step by step", src: `${address}#${new URLSearchParams({ step })}` });
  frame.sandbox.add("allow-scripts");
  frame.onload = () => {
    URL.revokeObjectURL(address);
    frame.scrollIntoView();
    frame.focus();
  };
  byId("viewer").replaceChildren(frame);
}
