// The fields and the tools, and a fault beside its field.

import { byId } from "./display.js";
import { SUDOKU } from "./edits.js";
import { VALUES, givenFields, regionRows, sudokuRows } from "./problem.js";

/**
 * @typedef {import("./problem.js").Problem} Problem
 * @typedef {import("./problem.js").Fault} Fault
 */

const IDS = ["piece", "rule", "rows", "columns", "side", "pieces", "topology", "quota", "copies", "regions", "packing", "unique", "stepper"];

/** What each field was last given. One whose value is the same is left alone, since it may be half typed. @type {Record<string, string>} */
const written = {};
let shownTools = "";

/** @param {string} id */
function valueOf(id) {
  const field = byId(id);
  if (field.type === "checkbox") return field.checked ? "yes" : "";
  return field.value.trim();
}

/** Calls `onChange` for each field that is changed, and gives those that were filled in before this script had come. @param {(id: string, value: string) => void} onChange */
export function watchFields(onChange) {
  for (const id of IDS) {
    byId(id).onchange = () => {
      written[id] = valueOf(id);
      onChange(id, written[id]);
    };
  }
  byId("problem").onsubmit = (event) => event.preventDefault();
  const early = IDS.filter((id) => byId(id).matches("input") && valueOf(id) !== "");
  return early.map((id) => [id, valueOf(id)]);
}

/** @param {NonNullable<import("./runner.js").Reply["names"]>} names */
export function fillMenus({ piece, tiles, rule, topology }) {
  const options = (/** @type {string[]} */ all) => all.map((name) => new Option(name));
  const group = (/** @type {string} */ label, /** @type {string[]} */ all) => {
    const element = Object.assign(document.createElement("optgroup"), { label });
    element.append(...options(all));
    return element;
  };
  const menus = { piece: [group("Pieces", piece), group("Tiles", tiles), group("Values", [SUDOKU])], rule: options(rule), topology: options(topology) };
  for (const [id, entries] of Object.entries(menus)) {
    byId(id).replaceChildren(...entries);
    write(id, written[id]);
  }
}

/** Whether the menu of pieces stands at some tiles. */
export const hasTilesChosen = () => byId("piece").querySelector("[label=Tiles] > :checked") !== null;

/** @param {string} id @param {string} value */
function write(id, value) {
  const field = /** @type {HTMLElement} */ (byId(id));
  // A link may have a value that the menu has not, such as `leaper:1,3`.
  if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) field.add(new Option(value, value));
  if (byId(id).type === "checkbox") byId(id).checked = value === "yes";
  else byId(id).value = value;
  written[id] = value;
}

/** @param {Problem} problem */
export function showFields(problem) {
  const { piece, regions, sudoku } = problem;
  /** @type {Record<string, string>} */
  const values = { ...problem, piece: sudoku ? SUDOKU : piece, regions: regions && "yes", side: sudoku ? String(sudokuRows(sudoku).length) : "9" };
  for (const id of IDS.filter((other) => written[other] !== values[other])) write(id, values[id]);
}

/** Shows the controls that a family has. A field that is given stays in view, so that it can be mended. @param {Problem} problem @param {string} family */
export function showControls(problem, family) {
  /** @type {string[]} */
  const given = givenFields(problem);
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-for]"))) {
    const isGiven = given.includes(part.querySelector("[id]")?.id ?? "");
    part.hidden = !isGiven && !String(part.dataset.for).split(" ").includes(family);
  }

  const tools = toolsFor(problem, family);
  if (JSON.stringify(tools) === shownTools) return;
  shownTools = JSON.stringify(tools);
  const old = chosenTool();
  const chosen = tools.some(([tool]) => tool === old) ? old : tools[0]?.[0];
  byId("choices").replaceChildren(...tools.map(([value, text]) => {
    const label = document.createElement("label");
    label.append(Object.assign(document.createElement("input"), { type: "radio", name: "tool", value, checked: value === chosen }), text);
    return label;
  }));
}

/** Each tool, and what it is called. @param {Problem} problem @param {string} family */
function toolsFor({ rule, regions, sudoku }, family) {
  if (family === "sudoku") return [["", "nothing"], ...[...VALUES.slice(0, sudokuRows(sudoku).length)].map((value) => [`value:${value}`, value])];
  if (family === "tiles") return [["*", "a hole"]];
  const own = rule.toLowerCase() === "peaceable" ? [["o", "my white piece"], ["b", "my black piece"]] : [["o", "my piece"]];
  const names = regions ? [...new Set(regionRows(regions).flat())].sort((a, b) => a.localeCompare(b, "en", { numeric: true })) : [];
  return [...own, ["*", "a hole"], ["#", "a wall"], ["@", "a placed piece"], ...names.map((name) => [`region:${name}`, `region ${name}`])];
}

export const chosenTool = () => /** @type {HTMLInputElement | null} */ (document.querySelector("#choices :checked"))?.value ?? "";

/** Puts a fault's message just after its field, or else before them all. @param {Fault | null} fault */
export function showFault(fault) {
  const culprit = IDS.find((id) => id === fault?.field);
  for (const id of IDS) {
    byId(id).ariaInvalid = String(id === culprit);
    byId(id).setAttribute("aria-describedby", id === culprit ? "fault" : "");
  }
  if (culprit) byId(culprit).closest("label")?.after(byId("fault"));
  else byId("problem").prepend(byId("fault"));
  byId("fault").textContent = fault?.message ?? "";
}
