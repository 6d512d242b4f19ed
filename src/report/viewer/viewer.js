// Steps through a recorded search. Names from the data are only ever set as text.

/**
 * @typedef {[number, number]} Place A row and a column, from the top left.
 *
 * @typedef {object} Move A piece, a tile, a value or an option. The matrix's rows are the first moves.
 * @property {string} label
 * @property {Place[]} squares
 * @property {string | null} glyph A tile has none.
 * @property {Place[]} attacks
 * @property {boolean} isGiven
 *
 * @typedef {object} Matrix
 * @property {{name: string, least: number, most: number, isPrimary: boolean}[]} items
 * @property {[number, string | null][][]} options Each entry is an item and its colour.
 * @property {string[]} key What the items mean.
 *
 * @typedef {object} Visit A node of the search. They are listed in the order of the visits.
 * @property {number | null} parent
 * @property {"branch" | "dead" | "solution"} kind
 * @property {string} arriving
 * @property {string} leaving The sentence for the way back to the parent.
 * @property {string} states For each move `c` if it is chosen, `a` if it is available, or `-`.
 * @property {number | null} item The item that is next or stuck.
 * @property {Place[]} marked The squares that are.
 *
 * @typedef {object} Data
 * @property {string | null} wanted
 * @property {string} ending
 * @property {boolean} isCut
 * @property {string | null} attacked The word for a square that a piece attacks, if there are pieces.
 * @property {Move[]} moves
 * @property {Matrix | null} matrix
 * @property {Visit[]} nodes
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent);
const { moves, nodes } = data;

/** @param {Visit} node @param {string} state */
const movesThatAre = (node, state) => moves.filter((_, at) => node.states[at] === state);

/**
 * Adds an element, which is SVG inside a picture and HTML elsewhere.
 * @param {Element} parent @param {string} tag @param {Record<string, string | number>} [attributes]
 */
function add(parent, tag, attributes = {}, text = "") {
  const space = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const element = document.createElementNS(space, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** A step arrives at a node, or comes back to it `from` a child. @type {{node: number, from?: number}[]} */
const steps = [];
/** For each node, the step that arrives at it. @type {number[]} */
const arrivals = [];

/** @param {number | null} goal */
function climbTo(goal) {
  for (let at = steps[steps.length - 1].node; at !== goal; at = nodes[at].parent ?? 0) {
    steps.push({ node: nodes[at].parent ?? 0, from: at });
  }
}
nodes.forEach((node, index) => {
  if (index > 0) climbTo(node.parent);
  arrivals.push(steps.length);
  steps.push({ node: index });
});
if (!data.isCut) climbTo(0);

/** Each panel is drawn once, and returns the function that shows a step on it. */
function drawBoard() {
  const picture = byId("board").querySelector("svg");
  byId("board").hidden = !picture;
  byId("panels").classList.toggle("no-board", !picture);
  byId("attacked-key").hidden = !data.attacked;
  byId("attacked-key").append(`${data.attacked} by 2`);
  byId("given-key").hidden = !moves.some((move) => move.isGiven);
  if (!picture) return () => {};
  const layer = add(picture, "g", { id: "layer" });
  const [side, margin] = [picture.dataset.side, picture.dataset.margin].map(Number);
  /** Adds an element to a square, whose top left is then at 0, 0. */
  const put = (
    /** @type {Place} */ [row, column],
    /** @type {string} */ tag,
    /** @type {Record<string, string | number>} */ attributes,
    text = "",
  ) => {
    const transform = `translate(${margin + side * column} ${margin + side * row})`;
    add(layer, tag, { transform, "data-place": `${row},${column}`, ...attributes }, text);
  };
  const [whole, middle] = [{ width: side, height: side }, { cx: side / 2, cy: side / 2 }];

  /** @param {Move} tile */
  function drawTile(tile) {
    const fill = `hsl(${(moves.indexOf(tile) * 137.5) % 360} 60% 72%)`;
    for (const place of tile.squares) put(place, "rect", { ...whole, fill, class: "tile" });
    for (const [row, column] of tile.squares) {
      const edges = [[-1, 0, `M0 0h${side}`], [1, 0, `M0 ${side}h${side}`], [0, -1, `M0 0v${side}`], [0, 1, `M${side} 0v${side}`]];
      const outer = edges.filter(([down, right]) => !tile.squares.some(([r, c]) => r - row === down && c - column === right));
      put([row, column], "path", { d: outer.map((edge) => edge[2]).join(""), class: "outline" });
    }
  }

  /** Puts the places that are equal in one list. @param {Place[]} places @returns {Place[][]} */
  function tally(places) {
    const groups = new Map(places.map((place) => [String(place), /** @type {Place[]} */ ([])]));
    for (const place of places) groups.get(String(place))?.push(place);
    return [...groups.values()];
  }

  return (/** @type {Visit} */ node) => {
    layer.replaceChildren();
    const chosen = movesThatAre(node, "c").filter((move) => move.squares.length > 0);
    const attacked = tally(chosen.flatMap((move) => move.attacks));
    for (const [place] of attacked) put(place, "rect", { ...whole, class: "attacked" });
    chosen.filter((move) => !move.glyph).forEach(drawTile);
    const mark = { x: 2, y: 2, width: side - 4, height: side - 4, class: `mark ${node.kind === "dead" ? "stuck" : "next"}` };
    for (const place of node.marked) put(place, "rect", mark);
    for (const [place] of tally(movesThatAre(node, "a").flatMap((move) => move.squares))) {
      put(place, "circle", { ...middle, r: 5, class: "available" });
    }
    for (const { squares: [place], glyph, isGiven } of chosen) {
      if (isGiven) put(place, "circle", { ...middle, r: side / 2 - 2, class: "ring" });
      if (glyph) put(place, "text", { x: side / 2, y: side / 2 + 11, class: "piece" }, glyph);
    }
    for (const all of attacked) put(all[0], "text", { x: side - 4, y: 14, class: "counter" }, String(all.length));
    byId("tally").textContent = data.wanted ? `has ${chosen.length}; wanted: ${data.wanted}` : "";
  };
}

function drawMatrix() {
  byId("matrix").hidden = byId("meanings").hidden = !data.matrix;
  byId("panels").classList.toggle("no-matrix", !data.matrix);
  if (!data.matrix) return () => {};
  const { items, options, key } = data.matrix;
  for (const meaning of key) add(byId("meanings"), "li", {}, meaning);
  const holder = byId("table");
  const table = /** @type {HTMLElement} */ (add(holder, "table"));
  const [group, head, body] = ["colgroup", "thead", "tbody"].map((tag) => add(table, tag));
  add(group, "col");
  const columns = items.map(() => add(group, "col"));
  const divide = items.findIndex((item) => !item.isPrimary);

  /** A row with its label, which CSS cuts with an ellipsis, and a cell for each item. */
  function addRow(/** @type {Element} */ section, /** @type {string} */ label, tag = "td") {
    const row = add(section, "tr");
    add(add(row, "th", { scope: "row", title: label }), "span", {}, label);
    return items.map((_, item) => add(row, tag, item === divide ? { class: "divide" } : {}));
  }
  const [names, has, needs] = [addRow(head, "", "th"), addRow(head, "has"), addRow(head, "needs")];
  items.forEach(({ name, least, most }, item) => {
    names[item].setAttribute("scope", "col");
    // The name is turned on its side, but a diagonal's arrow must still point along the board.
    const words = name.replace(/[↗↘]$/, "");
    add(add(names[item], "span", { title: name }, words), "i", {}, name.slice(words.length));
    const isEndless = least > 0 && most >= options.filter((it) => it.some(([own]) => own === item)).length;
    needs[item].textContent = least === most ? `${least}` : least === 0 ? `≤${most}` : isEndless ? `≥${least}` : `${least}–${most}`;
  });
  options.forEach((entries, option) => {
    const cells = addRow(body, moves[option].label);
    for (const [item, colour] of entries) add(cells[item], "b", {}, colour ?? "");
  });
  const rows = /** @type {HTMLElement[]} */ ([...body.children]);

  // A small matrix grows into its panel. A large one keeps the page's size of text, and scrolls.
  new ResizeObserver(() => {
    table.style.fontSize = "";
    const height = table.offsetHeight + rows.filter((row) => !row.offsetHeight).length * 1.2 * parseFloat(getComputedStyle(table).fontSize);
    const room = Math.min(holder.offsetWidth / table.offsetWidth, holder.offsetHeight / height);
    table.style.fontSize = `${Math.max(1, Math.min(1.8, 0.95 * room))}rem`;
  }).observe(byId("screen"));
  byId("hiding").checked = options.length > 20;
  byId("hiding").onchange = () => show(current);

  return (/** @type {Visit} */ node) => {
    const entries = options.filter((_, option) => node.states[option] === "c").flat();
    items.forEach(({ least, most }, item) => {
      const own = entries.filter((entry) => entry[0] === item);
      const colour = own[0]?.[1];
      has[item].textContent = colour ?? String(own.length);
      for (const { classList } of [columns[item], names[item], has[item], needs[item]]) {
        classList.toggle("met", least > 0 && own.length >= least);
        classList.toggle("full", !colour && own.length >= most);
        classList.toggle("next", item === node.item && node.kind === "branch");
        classList.toggle("stuck", item === node.item && node.kind === "dead");
      }
    });
    table.className = byId("hiding").checked ? "hiding" : "";
    rows.forEach((row, option) => {
      const isWay = node.kind === "branch" && options[option].some(([item]) => item === node.item);
      row.className = { c: "chosen", a: isWay ? "way" : "" }[node.states[option]] ?? "out";
    });
    const [column, way] = [names[node.item ?? -1], rows.find((row) => row.className === "way")];
    const view = holder.getBoundingClientRect();
    const [left, top] = [head.children[0].children[0].getBoundingClientRect().right, head.getBoundingClientRect().bottom];
    if (column) holder.scrollLeft += overhang(column.getBoundingClientRect().left, left, view.right - 60);
    if (way) holder.scrollTop += overhang(way.getBoundingClientRect().top, top, view.bottom - 60);
  };
}

/** How far to scroll so that what is `at` comes between two edges. @param {number} at @param {number} start @param {number} end */
const overhang = (at, start, end) => (at < start || at > end ? at - (2 * start + end) / 3 : 0);

function drawTree() {
  // Leaves stand side by side, and a parent above the middle of its first child and its last.
  const spots = nodes.map(() => ({ depth: 0, first: 0, last: -1 }));
  let leaves = 0;
  nodes.forEach(({ parent }, index) => {
    if (parent !== null) spots[index].depth = spots[parent].depth + 1;
    if (nodes[index + 1]?.parent !== index) spots[index].first = spots[index].last = leaves++;
  });
  for (const index of [...nodes.keys()].reverse()) {
    const [{ first, last }, parent] = [spots[index], spots[nodes[index].parent ?? -1]];
    if (parent) [parent.first, parent.last] = [(first + last) / 2, Math.max(parent.last, (first + last) / 2)];
  }
  // Places are percentages, so the tree follows the size of its panel.
  const deepest = Math.max(1, ...spots.map((spot) => spot.depth));
  const across = spots.map(({ first, last }) => ((first + last) / 2 + 0.5) / leaves);
  const place = (/** @type {number} */ index) => [`${100 * across[index]}%`, `${9 + (80 * spots[index].depth) / deepest}%`];
  const holder = byId("branches");
  const picture = add(holder, "svg", { width: "100%", height: "100%", style: `display: block; min-width: ${10 * leaves}px` });
  // Children come first, so that their lines lie under their parents.
  const groups = [...nodes.keys()].reverse().map((index) => {
    const [group, [cx, cy], [x1, y1]] = [add(picture, "g"), place(index), place(nodes[index].parent ?? 0)];
    add(group, "line", { x1, y1, x2: cx, y2: cy });
    add(group, "circle", { cx, cy, r: leaves > 40 ? 3.5 : 5.5 }).addEventListener("click", () => show(arrivals[index]));
    return group;
  }).reverse();
  return (/** @type {number} */ here) => {
    const path = new Set();
    for (let at = /** @type {number | null} */ (here); at !== null; at = nodes[at].parent) path.add(at);
    nodes.forEach((node, index) => {
      const time = index === here ? "here path" : path.has(index) ? "path" : arrivals[index] > current ? "future" : "";
      const { classList } = groups[index];
      if (classList.value !== `${node.kind} ${time}`) classList.value = `${node.kind} ${time}`;
    });
    holder.scrollLeft += overhang(across[here] * holder.scrollWidth - holder.scrollLeft, 20, holder.clientWidth - 20);
    const labels = movesThatAre(nodes[here], "c").map((move) => move.label);
    byId("chosen").textContent = byId("board").hidden ? `chosen: ${labels.join(", ") || "nothing"}` : "";
  };
}

let current = 0;
let addressTimer = 0;
const [showBoard, showMatrix, showTree] = [drawBoard(), drawMatrix(), drawTree()];

/** Each button, its key, and the step that it leads to. @type {[string, string, () => number][]} */
const controls = [
  ["first", "home", () => 0],
  ["back", "arrowleft", () => current - 1],
  ["forward", "arrowright", () => current + 1],
  ["solution", "s", () => arrivals.find((step, node) => step > current && nodes[node].kind === "solution") ?? -1],
  ["last", "end", () => steps.length - 1],
];

/** @param {number} step */
function show(step) {
  if (!(step in steps)) return;
  current = step;
  const { node, from } = steps[step];
  const isOver = step === steps.length - 1 && !data.isCut;
  const shown = isOver && from !== undefined ? { ...nodes[node], item: null, marked: [] } : nodes[node];
  byId("story").textContent = (from === undefined ? shown.arriving : nodes[from].leaving) + (isOver ? ` ${data.ending}` : "");
  showBoard(shown);
  showMatrix(shown);
  showTree(node);
  byId("position").textContent = `step ${step + 1} of ${steps.length}`;
  byId("slider").value = String(step);
  // A button that is really disabled would lose the focus.
  for (const [id, , goal] of controls) byId(id).setAttribute("aria-disabled", String(goal() === step || !(goal() in steps)));
  // Browsers limit how often an address may change. A page that has this one in a frame keeps the step too.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    history.replaceState(null, "", `#step=${step + 1}`);
    parent.postMessage({ step: step + 1 }, "*");
  }, 150);
}

function followAddress() {
  const step = Number(new URLSearchParams(location.hash.slice(1)).get("step")) - 1;
  show(step in steps ? step : step > 0 ? steps.length - 1 : 0);
}

for (const [id, , goal] of controls) byId(id).onclick = () => show(goal());
document.onkeydown = (event) => {
  const control = controls.find(([, key]) => key === event.key.toLowerCase());
  // With the focus on the matrix, the keys scroll it.
  if (!control || event.ctrlKey || event.metaKey || event.altKey || event.target === byId("table")) return;
  event.preventDefault();
  show(control[2]());
};
byId("slider").max = String(steps.length - 1);
byId("slider").oninput = () => show(Number(byId("slider").value));
byId("cut").hidden = !data.isCut;
byId("cut").textContent = data.ending;
onhashchange = followAddress;
onresize = () => requestAnimationFrame(() => show(current));
followAddress();
