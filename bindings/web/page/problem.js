// The problem on the page: as its fields, as an address, and as the library is told it. The library judges all but its form.

/** The address has each field that differs from these. `docs/browser.md` explains them. */
export const DEFAULTS = {
  piece: "queens", rule: "nonattacking", rows: "8", columns: "8", pieces: "", topology: "plane", unique: "", marks: "",
  regions: "", quota: "", copies: "", packing: "", sudoku: "", stepper: "dlx", step: "",
};

/**
 * @typedef {typeof DEFAULTS} Problem
 * @typedef {keyof Problem} Field
 * @typedef {import("./runner.js").Setting} Setting
 */

/** A board with marks has at most this many squares, and a paste this many characters. */
export const MOST_MARKS = 1_000_000;
/** The values of a Sudoku. */
export const VALUES = "123456789ABCDEFGHIJKLMNOP";
/** For each way to step through a search, the options that ask for it. @type {Record<string, Setting[]>} */
export const STEPPERS = {
  dlx: [["engine", "dlx"]],
  "dlx-first": [["engine", "dlx"], ["branching", "first"]],
  backtrack: [["engine", "backtrack"]],
  sat: [["engine", "sat"]],
};

/** What is wrong, and with which field if with one. */
export class Fault extends Error {
  /** @param {string} message @param {Field} [field] */
  constructor(message, field) {
    super(message);
    this.field = field;
  }
}

/** The fields of an address. A plus is a target, or joins two pieces. It is not the space that it would be in a form. */
const fieldsOf = (hash = "") => new URLSearchParams(hash.slice(1).replaceAll("+", "%2B"));

/** @param {string} hash @returns {Problem} */
export function fromAddress(hash) {
  const fields = fieldsOf(hash);
  // Regions have a size of their own.
  const side = fields.get("regions") && !fields.get("sudoku") && String(regionRows(String(fields.get("regions"))).length);
  const usual = side ? { ...DEFAULTS, rows: side, columns: side } : DEFAULTS;
  return /** @type {Problem} */ (Object.fromEntries(Object.entries(usual).map(([name, value]) => [name, fields.get(name) ?? value])));
}

/** A field that this page does not know may be part of the problem. @param {string} hash */
export function faultOfAddress(hash) {
  const unknown = [...fieldsOf(hash).keys()].find((name) => !Object.hasOwn(DEFAULTS, name));
  const known = Object.keys(DEFAULTS).join(", ");
  return unknown === undefined ? null : new Fault(`the link has the unknown field "${unknown.slice(0, 60)}"; its fields are ${known}`);
}

/** The fields that differ from their defaults. @param {Problem} problem */
export const givenFields = (problem) => /** @type {Field[]} */ (Object.keys(DEFAULTS)).filter((name) => problem[name] !== DEFAULTS[name]);

/** @param {Problem} problem */
export function toAddress(problem) {
  const fields = new URLSearchParams(givenFields(problem).map((name) => [name, problem[name]]));
  return `#${fields}`.replaceAll("+", "%20").replaceAll("%2F", "/").replaceAll("%2C", ",");
}

/** The rows of a grid, without the open squares at their ends. @param {string[]} rows */
export const asMarks = (rows) => rows.map((row) => row.slice(0, [...row].findLastIndex((symbol) => symbol !== ".") + 1)).join("/").replace(/(?<!\/)\/+$/, "");

/** Some marks, with what is under each piece that was put by hand. @param {string} marks */
export const withoutOwnPieces = (marks) => marks.replace(/[ob]/g, ".").replace(/[OB]/g, "?");

/** Marks that a smaller size has put off the board are kept, but left out here. @param {Problem} problem */
const marksInView = ({ marks, rows, columns }) => marks.split("/").slice(0, Number(rows)).map((row) => row.slice(0, Number(columns)));

/** @param {Problem} problem @returns {import("./runner.js").OwnPiece[]} */
export const ownPieces = (problem) => marksInView(problem).flatMap((line, row) => [...line.matchAll(/[ob]/gi)].map(
  ({ 0: symbol, index }) => /** @type {[number, number]} */ ([row * Number(problem.columns) + index, "ob".indexOf(symbol.toLowerCase())]),
));

/** The name of each square's region. @param {string} regions */
export const regionRows = (regions) => regions.split("/").map((row) => (row.includes(",") ? row.split(",") : [...row]));

/** The way back. @param {string[][]} rows */
export function asRegions(rows) {
  const separator = rows.flat().some((name) => [...name].length > 1) ? "," : "";
  return rows.map((row) => row.join(separator)).join("/");
}

/** The rows of a Sudoku, which may also stand on one line. @param {string} sudoku */
export function sudokuRows(sudoku) {
  const side = Math.max(1, Math.round(Math.sqrt(sudoku.length)));
  const rows = sudoku.includes("/") ? sudoku.split("/") : sudoku.match(new RegExp(`.{1,${side}}`, "gs")) ?? [];
  // On a larger grid, 0 could be a value.
  return rows.length <= 9 ? rows.map((row) => row.replaceAll("0", ".")) : rows;
}

/** Refuses what the library would read as something else, such as a range of sizes. @param {Problem} problem */
function check(problem) {
  const { piece, rule, marks, regions, sudoku, stepper } = problem;
  for (const side of /** @type {const} */ (["rows", "columns"])) {
    if (!/^\d+$/.test(problem[side])) throw new Fault(`"${problem[side]}" is no number of ${side}; write one whole number, such as 8`, side);
  }
  for (const tick of /** @type {const} */ (["unique", "packing"])) {
    if (!["", "yes", "no"].includes(problem[tick])) throw new Fault(`the link has ${tick}=${problem[tick]}; write yes or no`, tick);
  }
  if (!Object.hasOwn(STEPPERS, stepper)) throw new Fault(`the link has stepper=${stepper}; choose from ${Object.keys(STEPPERS).join(", ")}`, "stepper");
  const row = marks.split("/").find((text) => /[^.*#@+?obOB]/.test(text));
  if (row !== undefined) throw new Fault(`the link's marks have the row "${row.slice(0, 60)}"; use only . * # @ + ? o b O B, or press Clear`, "marks");

  const grid = sudoku ? sudokuRows(sudoku) : [];
  const symbols = `.${VALUES.slice(0, grid.length)}`;
  if (grid.some((line) => line.length !== grid.length || [...line].some((symbol) => !symbols.includes(symbol)))) {
    throw new Fault(`the link's Sudoku must be a square of the symbols ${symbols}; mend it, or paste the puzzle`, "sudoku");
  }
  if (regions && !sudoku && piece === DEFAULTS.piece && rule === DEFAULTS.rule) {
    const why = "the pieces of Star Battle and of LinkedIn's Queens only may not touch, so choose kings; for chess queens in regions, use the command";
    throw new Fault(why, "piece");
  }
}

/** @param {Problem} problem */
export function boardFile(problem) {
  const marks = marksInView(problem).map(withoutOwnPieces);
  const rows = Number(problem.rows);
  const columns = Number(problem.columns);
  if (!(Math.max(rows, columns, rows * columns) <= MOST_MARKS)) {
    throw new Fault(`a board with marks is past the page's limit of ${MOST_MARKS} squares; choose a smaller size, or press Clear`, "rows");
  }
  return Array.from({ length: rows }, (_, row) => `${(marks[row] ?? "").padEnd(columns, ".")}\n`).join("");
}

/**
 * The problem as the library is told it. Every field that is given goes there, so one that has no place is refused.
 * @param {Problem} problem @returns {import("./runner.js").Stated}
 */
export function stated(problem) {
  check(problem);
  const { rows, columns, regions, sudoku } = problem;
  const given = givenFields(problem).filter((name) => !["unique", "packing"].includes(name) || problem[name] === "yes");
  const marks = withoutOwnPieces(marksInView(problem).join(""));
  const hasMarks = /[^.]/.test(marks);

  /** @type {Setting[]} */
  const settings = [];
  if (!sudoku || given.includes("piece")) settings.push(["piece", problem.piece]);
  if (!hasMarks && (!sudoku || given.includes("rows") || given.includes("columns"))) settings.push(["size", rows === columns ? rows : `${rows}x${columns}`]);
  if (/[+?]/.test(marks)) settings.push(["legend", "+=target,?=exempt"]);
  for (const name of /** @type {const} */ (["rule", "pieces", "topology", "quota", "copies", "packing", "unique"])) {
    if (given.includes(name) && problem[name].trim()) settings.push([name, problem[name].trim()]);
  }

  // The files take forms that have one reading, whatever they hold.
  const grid = sudokuRows(sudoku);
  const texts = {
    board: hasMarks && boardFile(problem),
    sudoku: sudoku && `${grid.length}x${grid.length}\n${grid.join("\n")}\n`,
    regions: regions && `[${regionRows(regions).map((row) => JSON.stringify(row)).join(",\n ")}]\n`,
  };
  const files = Object.entries(texts).flatMap(([setting, text]) => (text ? { setting, name: `${setting}.txt`, text } : []));
  return { settings, files };
}
