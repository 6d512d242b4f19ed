// The matrix: a row for each option, and a column for each item.

import { add, byId, data, markOf, scrollNeeded, setClasses } from "./recording.js";

/** @typedef {import("./recording.js").Matrix} Matrix */

/** The sizes of text, in units of the page's own. A matrix that does not fit at the least scrolls, at the usual size. */
const TEXT = { least: 0.8, usual: 0.9, most: 1.6 };
/** The height of a row, in units of its text. The style sheet has the same. */
const ROW_HEIGHT = 1.1;
/** In pixels: no row is thinner than the first, and none that is thinner than the second has a label. */
const THINNEST_ROW = 4;
const THINNEST_LABEL = 10;

/** How often an item must be covered, as its column says it. @param {Matrix} matrix @param {number} item */
function boundsOf({ items, options }, item) {
  const { least, most } = items[item];
  const uses = options.flatMap(({ entries }) => entries.filter(([covered]) => covered === item));
  if (uses.some(([, colour]) => colour !== null)) return "=";
  if (least === most) return `${least}`;
  if (least === 0) return `≤${most}`;
  return most >= uses.length ? `≥${least}` : `${least}–${most}`;
}

/** The height that the panel has for its table. On a phone it grows with the table, up to a limit. */
const tableRoom = () => parseFloat(getComputedStyle(byId("table")).maxHeight) || byId("table").clientHeight;

/** Chooses the size of text at which every column is in view. A small matrix also grows. @param {HTMLElement} table */
function fitColumns(table) {
  const fits = (/** @type {number} */ size) => {
    table.style.fontSize = `${size}rem`;
    return table.offsetWidth <= byId("table").clientWidth && (size <= 1 || table.offsetHeight <= tableRoom());
  };
  // All rows are measured, since other steps show those that are hidden now.
  table.className = "";
  byId("table").style.overflow = "hidden";
  let size = TEXT.most;
  while (size > TEXT.least - 0.01 && !fits(size)) size -= size > 1.01 ? 0.1 : 0.025;
  if (size < TEXT.least - 0.01) fits(TEXT.usual);
  byId("table").style.overflow = "";
}

/**
 * Makes the rows that are neither chosen nor ways forward thinner, if that brings all into view.
 * @param {HTMLTableElement} table @param {number} full How many keep their height. @param {number} others
 */
function fitRows(table, full, others) {
  const height = ROW_HEIGHT * parseFloat(getComputedStyle(table).fontSize);
  const scrollBar = byId("table").offsetHeight - byId("table").clientHeight;
  const room = tableRoom() - scrollBar - Number(table.tHead?.offsetHeight) - full * Math.ceil(height) - 2;
  const thin = Math.floor(room / others);
  const isThin = THINNEST_ROW <= thin && thin < height;
  table.classList.toggle("thin", isThin);
  table.classList.toggle("nameless", isThin && thin < THINNEST_LABEL);
  table.style.setProperty("--thin", `${thin}px`);
}

/** @param {Matrix} matrix */
export function drawMatrix(matrix) {
  const { items, options } = matrix;
  const holder = byId("table");
  const table = /** @type {HTMLTableElement} */ (add(holder, "table"));
  const group = add(table, "colgroup");
  const head = add(table, "thead");
  const body = add(table, "tbody");
  add(group, "col");
  const columns = items.map(() => add(group, "col"));
  const firstSecondary = items.findIndex((item) => !item.isPrimary);

  /** Adds a row, and returns its cell for each item. @param {Element} section @param {string} label */
  function addRow(section, label, title = label, tag = "td") {
    const row = add(section, "tr", { title });
    add(add(row, "th", { scope: "row" }), "span", {}, label);
    return items.map((_, item) => add(row, tag, item === firstSecondary ? { class: "divide" } : {}));
  }

  const names = addRow(head, "", "", "th");
  const has = addRow(head, "has");
  const needs = addRow(head, "needs");
  items.forEach(({ name, label }, item) => {
    names[item].setAttribute("scope", "col");
    names[item].title = name;
    // The label is turned on its side, but a diagonal's arrow must still point along the board.
    const [, before, arrow = "", after = ""] = label.match(/^([^↗↘]*)([↗↘])?(.*)$/s) ?? [];
    const turned = add(names[item], "span", {}, before);
    add(turned, "i", {}, arrow);
    turned.append(after);
    needs[item].textContent = boundsOf(matrix, item);
  });
  options.forEach(({ label, entries }, option) => {
    const cells = addRow(body, label, data.moves[option].label);
    for (const [item, colour] of entries) add(cells[item], "b", {}, colour ?? "");
  });
  const rows = [...body.children];
  byId("hiding").checked = options.length > 20;
  let fittedTo = "";

  /** Shows how often each item is covered, or else its colour. @param {import("./recording.js").Step} step @param {number[]} chosen */
  function showItems(step, chosen) {
    const chosenEntries = chosen.flatMap((option) => options[option]?.entries ?? []);
    items.forEach(({ least, most }, item) => {
      const colours = chosenEntries.filter(([covered]) => covered === item).map(([, colour]) => colour);
      const times = colours.length;
      const [colour] = colours;
      has[item].textContent = colour ? "" : String(times);
      if (colour) add(has[item], "b", {}, colour);
      for (const { classList } of [columns[item], names[item], has[item], needs[item]]) {
        classList.toggle("met", least > 0 && times >= least);
        classList.toggle("full", !colour && times >= most);
        for (const mark of ["next", "stuck"]) classList.toggle(mark, item === step.item && mark === markOf(step));
      }
    });
  }

  /** Brings an item and a row into view, clear of the labels. @param {Element | undefined} column @param {Element | undefined} row */
  function scrollTo(column, row) {
    const view = holder.getBoundingClientRect();
    const left = head.children[0].children[0].getBoundingClientRect().right;
    const top = head.getBoundingClientRect().bottom;
    if (column) holder.scrollLeft += scrollNeeded(column.getBoundingClientRect().left, left, view.right - 40);
    if (row) holder.scrollTop += scrollNeeded(row.getBoundingClientRect().top, top, view.bottom - 40);
  }

  return (/** @type {import("./recording.js").Step} */ step, /** @type {import("./recording.js").State} */ state) => {
    const size = String([holder.offsetWidth, tableRoom()]);
    if (size !== fittedTo) fitColumns(table);
    fittedTo = size;

    const looks = rows.map((_, option) => {
      if (state.chosen.has(option)) return "chosen";
      if (step.ways.includes(option)) return "way";
      return state.isAvailable(option) ? "live" : "out";
    });
    const isHiding = byId("hiding").checked;
    const count = (/** @type {string} */ wanted) => looks.filter((look) => look === wanted).length;
    fitRows(table, count("chosen") + count("way"), count("live") + (isHiding ? 0 : count("out")));
    table.classList.toggle("hiding", isHiding);
    rows.forEach((row, option) => setClasses(row, looks[option]));
    showItems(step, [...state.chosen]);
    scrollTo(names[step.item ?? -1], rows[step.ways[0] ?? step.latest ?? -1]);
  };
}
