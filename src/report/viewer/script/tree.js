// The search tree.

import { add, byId, data, scrollNeeded, setClasses } from "./recording.js";

/**
 * Leaves stand side by side, and a parent above the middle of its first child and its last.
 * Gives each node's depth, its place `across` as a fraction of the width, and the number of leaves.
 */
function layOutTree() {
  const { nodes } = data;
  // `first` and `last` are the places of a node's outer children, counted in leaves. A leaf has its own for both.
  const spots = nodes.map(() => ({ depth: 0, first: 0, last: -1 }));
  let leaves = 0;
  nodes.forEach(({ parent }, index) => {
    const spot = spots[index];
    if (parent !== null) spot.depth = spots[parent].depth + 1;
    const isLeaf = nodes[index + 1]?.parent !== index;
    if (isLeaf) {
      spot.first = leaves;
      spot.last = leaves;
      leaves += 1;
    }
  });

  // In reverse order, a node is placed before its parent, and a first child after the others.
  for (const index of [...nodes.keys()].reverse()) {
    const { parent } = nodes[index];
    if (parent === null) continue;
    const middle = (spots[index].first + spots[index].last) / 2;
    spots[parent].first = middle;
    spots[parent].last = Math.max(spots[parent].last, middle);
  }

  const depths = spots.map((spot) => spot.depth);
  const across = spots.map(({ first, last }) => ((first + last) / 2 + 0.5) / leaves);
  return { depths, across, leaves };
}

/** @param {(step: number) => void} goTo */
export function drawTree(goTo) {
  const { nodes, steps } = data;
  /** For each node, the step that arrives at it. @type {number[]} */
  const arrivals = [];
  steps.forEach(({ node }, step) => (arrivals[node] ??= step));
  const { depths, across, leaves } = layOutTree();
  const deepest = Math.max(1, ...depths);
  const holder = byId("branches");
  const style = `display: block; min-width: ${10 * leaves}px`;
  const picture = add(holder, "svg", { width: "100%", height: "100%", style });

  /** Places are percentages, so the tree follows the size of its panel. @param {number} index */
  const placeOf = (index) => [`${100 * across[index]}%`, `${9 + (80 * depths[index]) / deepest}%`];

  /** Draws a node, with the line to its parent. @param {number} index */
  function drawNode(index) {
    const group = add(picture, "g");
    const [cx, cy] = placeOf(index);
    const [x1, y1] = placeOf(nodes[index].parent ?? 0);
    add(group, "line", { x1, y1, x2: cx, y2: cy });
    const circle = add(group, "circle", { cx, cy, r: leaves > 40 ? 3.5 : 5.5 });
    circle.addEventListener("click", () => goTo(arrivals[index]));
    return group;
  }
  // Children are drawn first, so that their lines lie under their parents.
  const groups = [...nodes.keys()].reverse().map(drawNode).reverse();

  return (/** @type {number} */ current, /** @type {import("./recording.js").State} */ state) => {
    const here = steps[current].node;
    const path = new Set();
    for (let node = /** @type {number | null} */ (here); node !== null; node = nodes[node].parent) path.add(node);

    /** @param {number} index */
    function relationOf(index) {
      if (index === here) return "here path";
      if (path.has(index)) return "path";
      return arrivals[index] > current ? "future" : "";
    }
    // A node of DPLL takes many steps, and only the last shows how it ends.
    const hasEnded = steps[current].isStuck || steps[current].isSolution;
    const kindOf = (/** @type {number} */ index) => (index === here && !hasEnded ? "branch" : nodes[index].kind);
    groups.forEach((group, index) => setClasses(group, `${kindOf(index)} ${relationOf(index)}`));

    const position = across[here] * holder.scrollWidth - holder.scrollLeft;
    holder.scrollLeft += scrollNeeded(position, 20, holder.clientWidth - 20);

    const labels = [...state.chosen].flatMap((move) => data.moves[move]?.label ?? []);
    byId("chosen").textContent = byId("board").hidden ? `chosen: ${labels.join(", ") || "nothing"}` : "";
  };
}
