// Steps through a recorded search. Names from the data are only ever set as text.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const { nodes, labels, items } = data;
const byId = (id) => document.getElementById(id);

function draw(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// A step arrives at a node, or comes back to it `from` a child.
const steps = [];
const arrivals = [];
function climbTo(parent) {
  for (let at = steps.at(-1).node; at !== parent; at = nodes[at].parent) {
    steps.push({ node: nodes[at].parent, from: at });
  }
}
nodes.forEach((node, index) => {
  if (index > 0) climbTo(node.parent);
  arrivals.push(steps.length);
  steps.push({ node: index });
  node.depth = index > 0 ? nodes[node.parent].depth + 1 : 0;
});
if (!data.isCut) climbTo(0);

function drawBoard() {
  const picture = byId("board").querySelector("svg");
  byId("board").hidden = !picture;
  if (!picture) return () => {};
  const layer = draw(picture, "g");
  const [side, margin] = [picture.dataset.side, picture.dataset.margin].map(Number);
  return (node) => {
    layer.replaceChildren();
    const holds = (option, row, column) => data.pieces[option]?.[0] === row && data.pieces[option][1] === column;
    data.pieces.forEach((piece, option) => {
      if (!piece) return;
      const [row, column, glyph] = piece;
      const [x, y] = [margin + side * (column + 0.5), margin + side * (row + 0.5)];
      if (node.chosen.includes(option)) {
        draw(layer, "text", { x, y: y + 11, class: "piece", "data-square": labels[option] }, glyph);
      } else if (node.chosen.some((other) => holds(other, row, column))) {
        return;
      } else if (node.live[option] === "1") {
        draw(layer, "circle", { cx: x, cy: y, r: 4, class: "free" });
      } else if (node.attackers) {
        draw(layer, "text", { x, y: y + 5, class: "counter" }, node.attackers[option]);
      }
    });
  };
}

function drawMatrix() {
  if (!data.options) {
    byId("matrix").append("The matrix is too large to draw.");
    return () => {};
  }
  const longest = items.reduce((most, name) => Math.max(most, name.length), 2);
  const [cell, left, top] = [11, 26, 6 + 6 * Math.min(longest, 20)];
  const xOf = (item) => left + cell * item + (item >= data.primaries ? 6 : 0);
  const [width, height] = [xOf(items.length), top + cell * labels.length];
  const picture = draw(byId("matrix"), "svg", { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "xMinYMin" });
  const columns = items.map((name, item) => {
    const column = draw(picture, "g");
    draw(column, "rect", { x: xOf(item), width: cell, height });
    draw(column, "text", { transform: `translate(${xOf(item) + 9} ${top - 3}) rotate(-90)` }, name);
    return column;
  });
  const rows = data.options.map((entries, option) => {
    const [row, y] = [draw(picture, "g"), top + cell * option];
    draw(row, "rect", { y, width, height: cell, class: "band" });
    draw(row, "text", { x: left - 4, y: y + 9, "text-anchor": "end" }, labels[option]);
    for (const [item, colour] of entries) {
      draw(row, "rect", { x: xOf(item) + 1, y: y + 1, width: cell - 2, height: cell - 2, rx: 2 });
      if (colour) draw(row, "text", { x: xOf(item) + cell / 2, y: y + 8.5, class: "colour" }, [...colour][0]);
    }
    return row;
  });
  return (node) => {
    columns.forEach((column, item) => {
      const role = item === node.item ? (node.children > 0 ? "best" : "stuck") : "";
      column.setAttribute("class", `item ${role} ${node.covered.includes(item) ? "covered" : ""}`);
    });
    rows.forEach((row, option) => {
      const state = node.chosen.includes(option) ? "chosen" : node.live[option] === "1" ? "" : "out";
      row.setAttribute("class", `option ${state}`);
    });
  };
}

function drawTree() {
  // Leaves stand side by side, and a parent above the middle of its children.
  const holder = byId("tree").querySelector("div");
  let leaves = 0;
  nodes.forEach((node, index) => {
    if (nodes[index + 1]?.parent !== index) node.first = node.last = leaves++;
  });
  for (const node of [...nodes].reverse()) {
    node.x = (node.first + node.last) / 2;
    const parent = nodes[node.parent];
    if (parent) [parent.first, parent.last] = [node.x, parent.last ?? node.x];
  }
  const gap = Math.max(9, Math.min(60, (holder.clientWidth - 20) / leaves));
  const deepest = nodes.reduce((most, node) => Math.max(most, node.depth), 1);
  const place = (node) => [10 + gap * (node.x + 0.5), `${5 + (86 * node.depth) / deepest}%`];
  const picture = draw(holder, "svg", { width: 20 + gap * leaves, height: "100%" });
  // Children come first, so that their lines lie under their parents.
  const groups = [...nodes.keys()].reverse().map((index) => {
    const [group, [cx, cy]] = [draw(picture, "g"), place(nodes[index])];
    if (index > 0) {
      const [x1, y1] = place(nodes[nodes[index].parent]);
      draw(group, "line", { x1, y1, x2: cx, y2: cy });
    }
    draw(group, "circle", { cx, cy, r: Math.min(6, gap / 2.4) }).onclick = () => show(arrivals[index]);
    return group;
  }).reverse();
  return (here, step) => {
    const path = new Set();
    for (let at = here; at !== null; at = nodes[at].parent) path.add(at);
    nodes.forEach((node, index) => {
      const kind = node.isSolution ? "solution" : node.children === 0 ? "dead" : "";
      const time = index === here ? "here path" : path.has(index) ? "path" : arrivals[index] > step ? "future" : "";
      groups[index].setAttribute("class", `${kind} ${time}`);
    });
    const [x] = place(nodes[here]);
    if (x < holder.scrollLeft + 20 || x > holder.scrollLeft + holder.clientWidth - 20) {
      holder.scrollLeft = x - holder.clientWidth / 2;
    }
  };
}

function story({ node: index, from }, step) {
  const node = nodes[index];
  const isLinks = data.engine === "dlx";
  const added = (child, key) => child[key].filter((it) => !nodes[child.parent][key].includes(it));
  const option = (child) => added(child, "chosen").map((it) => (data.pieces[it] ? "" : "option ") + labels[it]).join(", ");
  const covering = (child, verb) => {
    const names = added(child, "covered").map((it) => items[it]);
    return isLinks && names.length > 0 ? `, and ${verb} ${names.join(", ")}` : "";
  };
  const found = nodes.filter((it, at) => it.isSolution && arrivals[at] <= step).length;
  if (from !== undefined) {
    const undone = option(nodes[from]) ? `Take ${option(nodes[from])} back${covering(nodes[from], "uncover")}.` : "Go back.";
    return step === steps.length - 1 ? `${undone} The search is over, with ${found} solution${found === 1 ? "" : "s"}.` : undone;
  }
  const skipped = isLinks ? `Take no more options for ${items[nodes[node.parent]?.item]}.` : "Leave this line empty.";
  const move = index === 0 ? "Start." : option(node) ? `Choose ${option(node)}${covering(node, "cover")}.` : skipped;
  const ways = `${node.children} way${node.children === 1 ? "" : "s"} forward`;
  if (node.isSolution) return `${move} This is solution ${found}.`;
  if (node.children === 0) return `${move} Dead end: ${isLinks ? `too few options are left for ${items[node.item]}` : "the placement cannot be completed"}.`;
  return isLinks ? `${move} Branch on ${items[node.item]}, which has the fewest: ${ways}.` : `${move} The next line has ${ways}.`;
}

const [showBoard, showMatrix, showTree] = [drawBoard(), drawMatrix(), drawTree()];
const nextSolution = () => steps.findIndex((it, at) => at > current && it.from === undefined && nodes[it.node].isSolution);
let current = 0;

function show(step) {
  if (!(step in steps)) return;
  current = step;
  const { node } = steps[step];
  showBoard(nodes[node]);
  showMatrix(nodes[node]);
  showTree(node, step);
  byId("story").textContent = story(steps[step], step);
  byId("position").textContent = `step ${step + 1} of ${steps.length}`;
  byId("slider").value = step;
  byId("first").disabled = byId("back").disabled = step === 0;
  byId("last").disabled = byId("forward").disabled = step === steps.length - 1;
  byId("solution").disabled = nextSolution() < 0;
}

const controls = [
  ["first", "Home", () => 0],
  ["back", "ArrowLeft", () => current - 1],
  ["forward", "ArrowRight", () => current + 1],
  ["solution", "s", nextSolution],
  ["last", "End", () => steps.length - 1],
];
for (const [id, , target] of controls) byId(id).onclick = () => show(target());
document.onkeydown = (event) => {
  const control = controls.find(([, key]) => key.toLowerCase() === event.key.toLowerCase());
  if (!control || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  show(control[2]());
};
byId("slider").max = steps.length - 1;
byId("slider").oninput = (event) => show(Number(event.target.value));
byId("cut").hidden = !data.isCut;
byId("cut").textContent = `The search goes on, but this recording was cut after its first ${nodes.length} nodes.`;
show(0);
