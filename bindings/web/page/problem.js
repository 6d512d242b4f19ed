// The problem on the page, as an address and as a command line. The command judges all but its form.

/**
 * The address has each field that differs from these. `marks` has the rows of the board, from the top and apart by `/`,
 * in the symbols of a board file, and `o` for a piece put by hand. Whatever it leaves out is open.
 */
export const DEFAULTS = { piece: "queens", rule: "nonattacking", rows: "8", columns: "8", pieces: "", topology: "plane", unique: "", marks: "", stepper: "dlx", step: "" };

/** @typedef {typeof DEFAULTS} Problem */

/** A board with marks has at most this many squares, and a paste this many characters. */
export const MOST_MARKS = 1_000_000;

/** @param {string} hash @returns {Problem} */
export function fromAddress(hash) {
  // A plus is a target, or joins two pieces. It is not the space that it would be in a form.
  const fields = new URLSearchParams(hash.slice(1).replaceAll("+", "%2B"));
  return /** @type {Problem} */ (Object.fromEntries(Object.entries(DEFAULTS).map(([name, usual]) => [name, fields.get(name) ?? usual])));
}

/** A field that this page does not know may be part of the problem. @param {string} hash */
export const unknownField = (hash) => [...new URLSearchParams(hash.slice(1)).keys()].find((name) => !Object.hasOwn(DEFAULTS, name));

/** @param {Problem} problem */
export function toAddress(problem) {
  const changed = Object.entries(problem).filter(([name, value]) => value !== DEFAULTS[/** @type {keyof Problem} */ (name)]);
  return `#${new URLSearchParams(changed)}`.replaceAll("+", "%20").replaceAll("%2F", "/");
}

/** Refuses what the command would read as something else, such as a range of sizes. @param {Problem} problem */
function check({ rows, columns, unique, marks }) {
  const side = [rows, columns].find((it) => !/^\d+$/.test(it));
  if (side !== undefined) throw new RangeError(`"${side}" is no number of rows or columns; write one whole number, such as 8`);
  if (!["", "yes", "no"].includes(unique)) throw new RangeError(`the link has unique=${unique}; write yes or no`);
  const row = marks.split("/").find((it) => /[^.*#@o+?]/.test(it));
  if (row !== undefined) throw new RangeError(`the link's marks have the row "${row.slice(0, 60)}"; use only . * # @ o + ?, or press Clear`);
}

/** Marks that a smaller size has put off the board are kept, but left out here. @param {Problem} problem */
const marksInView = ({ marks, rows, columns }) => marks.split("/").slice(0, Number(rows)).map((row) => row.slice(0, Number(columns)));

/** Puts a symbol on a square, or removes it if it is there. @param {string} marks @param {number} row @param {number} column @param {string} symbol */
export function toggled(marks, row, column, symbol) {
  const rows = marks.split("/");
  const line = (rows[row] ?? "").padEnd(column + 1, ".");
  rows[row] = line.slice(0, column) + (line[column] === symbol ? "." : symbol) + line.slice(column + 1);
  return asMarks([...rows].map((it) => it ?? ""));
}

/** The rows of a grid, without the open squares at their ends. @param {string[]} rows */
export const asMarks = (rows) => rows.map((row) => row.slice(0, [...row].findLastIndex((it) => it !== ".") + 1)).join("/").replace(/(?<!\/)\/+$/, "");

/** The numbers of the squares that have a piece put by hand. @param {Problem} problem */
export const ownPieces = (problem) =>
  marksInView(problem).flatMap((line, row) => [...line].flatMap((it, column) => (it === "o" ? [row * Number(problem.columns) + column] : [])));

/** @param {Problem} problem */
export function boardFile(problem) {
  const [marks, rows, columns] = [marksInView(problem), Number(problem.rows), Number(problem.columns)];
  if (!(Math.max(rows, columns, rows * columns) <= MOST_MARKS)) {
    throw new RangeError(`a board file is past the page's limit of ${MOST_MARKS} squares; choose a smaller size, or clear the board`);
  }
  return Array.from({ length: rows }, (_, row) => `${(marks[row] ?? "").replaceAll("o", ".").padEnd(columns, ".")}\n`).join("");
}

/**
 * A command about the problem. `options` come after the problem's own, and `max` and `min` take no number of pieces.
 * @param {string} command @param {Problem} problem @param {string[]} [options] @returns {import("./runner.js").Call}
 */
export function call(command, problem, options = []) {
  check(problem);
  const { piece, rule, rows, columns, pieces, topology, unique } = problem;
  const marks = marksInView(problem).join("");
  const hasFile = /[^.o]/.test(marks);
  const asksForAll = !["max", "min"].includes(command);
  /** @type {[string, string | false][]} */
  const values = [
    ["board", hasFile && "board.txt"],
    ["legend", /[+?]/.test(marks) && "+=target,?=exempt"],
    // The command takes `min` only with a rule, and here the rule is always in view.
    ["rule", (rule !== DEFAULTS.rule || (asksForAll && pieces.trim().toLowerCase() === "min")) && rule],
    ["pieces", asksForAll && pieces.trim()],
    ["topology", topology !== DEFAULTS.topology && topology],
  ];
  const flags = values.flatMap(([name, value]) => (value ? [`--${name}=${value}`] : []));
  if (unique === "yes" && asksForAll && command !== "explain") flags.push("--unique");
  const named = hasFile ? [piece] : [piece, rows === columns ? rows : `${rows}x${columns}`];
  // A link must not be able to pass a flag as a name.
  const words = named.some((word) => word.startsWith("-")) ? [...flags, ...options, "--", ...named] : [...named, ...flags, ...options];
  return { words: [command, ...words], files: hasFile ? { "board.txt": boardFile(problem) } : {} };
}

/** As it is typed into a shell. @param {string[]} words */
export const commandLine = (words) =>
  ["boardcover", ...words].map((word) => (/^[\w.,:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
