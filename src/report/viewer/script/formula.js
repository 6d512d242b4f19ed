// The formula: its clauses under their rules, with what has become of each literal.

import { add, byId, markOf, scrollNeeded, setClasses } from "./recording.js";

/** @param {import("./recording.js").Formula} formula */
export function drawFormula({ variables, rules }) {
  const holder = byId("table");
  const list = add(holder, "dl");
  const clauses = rules.flatMap(({ meaning, clauses: ofRule }) => {
    const group = add(list, "div");
    add(group, "dt", {}, meaning);
    return ofRule.map((numbers) => {
      const box = add(group, "dd");
      const literals = numbers.map((number, at) => {
        const variable = Math.abs(number) - 1;
        if (at > 0) box.append(" ∨ ");
        return { variable, isPositive: number > 0, element: add(box, "span", {}, (number > 0 ? "" : "¬") + variables[variable]) };
      });
      return { box, literals };
    });
  });
  byId("hiding").checked = clauses.length > 100;

  return (/** @type {import("./recording.js").Step} */ step, /** @type {import("./recording.js").State} */ state) => {
    list.className = byId("hiding").checked ? "hiding" : "";
    clauses.forEach(({ box, literals }, clause) => {
      const values = literals.map(({ variable, isPositive }) => (state.isAvailable(variable) ? "" : String(state.chosen.has(variable) === isPositive)));
      literals.forEach(({ element }, at) => setClasses(element, values[at]));
      const look = values.includes("true") ? "holds" : "";
      setClasses(box, clause === step.clause ? markOf(step) : look);
    });

    const view = holder.getBoundingClientRect();
    const marked = clauses[step.clause ?? -1]?.box.getBoundingClientRect();
    if (marked) holder.scrollTop += scrollNeeded(marked.top, view.top, view.bottom - Math.min(marked.height, view.height / 2));
  };
}
