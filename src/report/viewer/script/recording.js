// The recorded search, and what all panels need. Names from the data are only ever set as text.
//
// Each panel has a function that draws it once, and that returns the function which shows one step on it. The page has all
// these modules in one script, so no two may define the same name.

/**
 * @typedef {[number, number]} Place A row and a column, from the top left.
 *
 * @typedef {object} Move A piece, a tile, a value or an option. A matrix's rows, or a formula's variables, come first.
 * @property {string} label
 * @property {Place[]} squares
 * @property {string | null} glyph A tile has none.
 * @property {number} sort The piece's kind, the tile or the value, from 0.
 * @property {Place[]} attacks
 * @property {Place[]} touches The squares beside a tile.
 * @property {boolean} isGiven
 *
 * @typedef {object} Matrix
 * @property {{name: string, label: string, least: number, most: number, isPrimary: boolean}[]} items
 * @property {{label: string, entries: [number, string | null][]}[]} options An entry is an item and its colour.
 *
 * @typedef {object} Formula
 * @property {string[]} variables
 * @property {{meaning: string, clauses: number[][]}[]} rules A literal is written as in DIMACS.
 *
 * @typedef {object} Position What changes in an earlier one, by the numbers of the moves. At first all are available.
 * @property {number | null} earlier
 * @property {number[]} chosen
 * @property {number[]} available
 * @property {number[]} ruledOut
 *
 * @typedef {object} Step
 * @property {number} node
 * @property {number} position
 * @property {string} sentence
 * @property {number | null} latest The move that has just been made, taken back or ruled out.
 * @property {boolean} isSolution
 * @property {boolean} isStuck Whether all that follows is stuck, and not next.
 * @property {string} subject
 * @property {number | null} item
 * @property {number | null} clause
 * @property {number | null} tile
 * @property {Place[]} marked
 * @property {number[]} ways The moves that are still to be tried for the subject.
 *
 * @typedef {object} Data
 * @property {string} engine
 * @property {string | null} wanted
 * @property {string} ending
 * @property {boolean} isCut
 * @property {string | null} attacked The word for a square that a piece attacks, if there are pieces.
 * @property {boolean} hasArmies Whether pieces of one kind are at peace with each other.
 * @property {number} values How many a Sudoku has, or else 0.
 * @property {{name: string, squares: Place[], most: number | null}[]} tiles
 * @property {string[]} palette
 * @property {Move[]} moves
 * @property {Matrix | null} matrix
 * @property {Formula | null} formula
 * @property {string[]} notices What must be in view, such as why the matrix is left out.
 * @property {string[]} key
 * @property {{parent: number | null, kind: "branch" | "dead" | "solution"}[]} nodes In the order of their visits.
 * @property {Position[]} positions
 * @property {Step[]} steps
 *
 * @typedef {object} State A position in full.
 * @property {Set<number>} chosen In the order of their choice.
 * @property {(move: number) => boolean} isAvailable
 */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent);

/** @param {Step} step @returns {State} */
export function stateAt(step) {
  const history = [];
  for (let at = /** @type {number | null} */ (step.position); at !== null; at = data.positions[at].earlier) {
    history.push(data.positions[at]);
  }

  /** @type {Set<number>} */
  const chosen = new Set();
  const ruledOut = new Set();
  for (const position of history.reverse()) {
    for (const move of position.chosen) chosen.add(move);
    for (const move of position.ruledOut) ruledOut.add(move);
    for (const move of position.available) ruledOut.delete(move);
  }
  return { chosen, isAvailable: (move) => !chosen.has(move) && !ruledOut.has(move) };
}

/** The class of what a step points at. @param {Step} step */
export const markOf = (step) => (step.isStuck ? "stuck" : "next");

/**
 * Adds an element, which is SVG inside a picture and HTML elsewhere.
 * @param {Element} parent @param {string} tag @param {Record<string, string | number>} [attributes]
 */
export function add(parent, tag, attributes = {}, text = "") {
  const namespace = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const element = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return /** @type {HTMLElement} */ (parent.appendChild(element));
}

/** Spares the browser its work where nothing changes. @param {Element} element @param {string} classes */
export function setClasses(element, classes) {
  if (element.classList.value !== classes) element.classList.value = classes;
}

/**
 * How far to scroll so that a position comes between two edges.
 * @param {number} position @param {number} start @param {number} end
 */
export function scrollNeeded(position, start, end) {
  const isOutOfView = position < start || position > end;
  return isOutOfView ? position - (2 * start + end) / 3 : 0;
}
