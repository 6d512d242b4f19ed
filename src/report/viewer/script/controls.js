// The buttons, the keys and the address, each of which shows a step on every panel.

import { drawBoard } from "./board.js";
import { drawFormula } from "./formula.js";
import { drawMatrix } from "./matrix.js";
import { add, byId, data, stateAt } from "./recording.js";
import { drawTree } from "./tree.js";

const { steps } = data;
/** The step that is shown. */
let current = 0;
let addressTimer = 0;

const hasTable = data.matrix !== null || data.formula !== null;
document.body.classList.add(data.engine === "sat" ? "of-formula" : "of-matrix");
byId("formulation").hidden = !hasTable;
byId("panels").classList.toggle("no-table", !hasTable);
byId("panels").classList.toggle("no-board", !byId("board").querySelector("svg"));
for (const notice of data.notices) add(byId("notices"), "p", {}, notice);
if (data.isCut) add(byId("notices"), "p", { id: "cut" }, data.ending);
for (const meaning of data.key) add(byId("meanings"), "li", {}, meaning);

const showBoard = drawBoard();
const showTable = (data.matrix && drawMatrix(data.matrix)) ?? (data.formula && drawFormula(data.formula));
const showTree = drawTree(show);

/** Each button, its key, and the step that it leads to. */
const controls = [
  { id: "first", key: "home", goal: () => 0 },
  { id: "back", key: "arrowleft", goal: () => current - 1 },
  { id: "forward", key: "arrowright", goal: () => current + 1 },
  { id: "solution", key: "s", goal: () => steps.findIndex((step, number) => number > current && step.isSolution) },
  { id: "last", key: "end", goal: () => steps.length - 1 },
];

/** Shows a step on every panel, if there is such a step. @param {number} number */
function show(number) {
  if (!(number in steps)) return;
  current = number;
  const step = steps[number];
  const state = stateAt(step);
  const isOver = number === steps.length - 1 && !data.isCut;
  byId("story").textContent = isOver ? `${step.sentence} ${data.ending}` : step.sentence;
  byId("position").textContent = `step ${number + 1} of ${steps.length}`;
  byId("slider").value = String(number);
  for (const { id, goal } of controls) {
    // A button that is really disabled would lose the focus.
    const leadsNowhere = goal() === number || !(goal() in steps);
    byId(id).setAttribute("aria-disabled", String(leadsNowhere));
  }

  showBoard(step, state);
  showTable?.(step, state);
  showTree(number, state);
  // A phone hides the scroll bars, which would be the only sign of it.
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = byId("table");
  byId("formulation").classList.toggle("scrolls", scrollWidth > clientWidth || scrollHeight > clientHeight);
  putInAddress(number);
}

/**
 * Keeps a step in the address, after a pause, since browsers limit how often an address may change. A page that has
 * this one in a frame keeps the step too.
 * @param {number} step
 */
function putInAddress(step) {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    history.replaceState(null, "", `#step=${step + 1}`);
    parent.postMessage({ step: step + 1 }, "*");
  }, 150);
}

/** Shows the step that the address names, or else the nearer end. */
function followAddress() {
  const step = Number(new URLSearchParams(location.hash.slice(1)).get("step")) - 1;
  if (step in steps) show(step);
  else show(step > 0 ? steps.length - 1 : 0);
}

for (const { id, goal } of controls) byId(id).onclick = () => show(goal());
document.onkeydown = (event) => {
  const control = controls.find(({ key }) => key === event.key.toLowerCase());
  if (!control || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.shiftKey && sideways) byId("table").scrollLeft += (sideways * byId("table").clientWidth) / 4;
  else show(control.goal());
};
byId("slider").max = String(steps.length - 1);
byId("slider").oninput = () => show(Number(byId("slider").value));
byId("hiding").onchange = () => show(current);
onhashchange = followAddress;
onresize = () => show(current);
followAddress();
