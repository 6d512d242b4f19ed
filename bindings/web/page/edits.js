// What a click, a field or a paste does to the problem. Each function gives the fields that change.

import { DEFAULTS, Fault, asMarks, asRegions, regionRows, sudokuRows } from "./problem.js";

/**
 * @typedef {import("./problem.js").Problem} Problem
 * @typedef {Partial<Problem>} Edit
 */

/** What stands in the menu of pieces for the values of a Sudoku. */
export const SUDOKU = "a Sudoku";
/** What has no room for a piece that is put by hand. @type {Record<string, string>} */
const OBSTACLES = { "*": "a hole", "#": "a wall", "@": "a placed piece", "+": "a target" };
/** The page makes no more regions by itself. */
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** @param {number} side */
const blankSudoku = (side) => Array(side).fill(".".repeat(side)).join("/");

/** A region for each row, to be redrawn by clicks. @param {string} side */
function stripes(side) {
  if (!/^\d+$/.test(side) || Number(side) < 1 || Number(side) > LETTERS.length) return null;
  return [...LETTERS.slice(0, Number(side))].map((letter) => letter.repeat(Number(side))).join("/");
}

/** @param {string} text @param {number} at @param {string} symbol */
const withSymbol = (text, at, symbol) => text.slice(0, at) + symbol + text.slice(at + 1);

/** A value, or `.`, in a cell of the Sudoku. @param {Problem} problem @param {number} row @param {number} column @param {string} value @returns {Edit} */
export function typed(problem, row, column, value) {
  const rows = sudokuRows(problem.sudoku);
  rows[row] = withSymbol(rows[row], column, value);
  return { sudoku: rows.join("/") };
}

/**
 * A click with a tool, which is a symbol of the marks, `region:NAME` or `value:SYMBOL`. With no tool it only selects.
 * @param {Problem} problem @param {number} row @param {number} column @param {string} tool @returns {Edit}
 */
export function clicked(problem, row, column, tool) {
  const [, sort, name] = tool.match(/^(region|value):(.*)$/s) ?? [];
  if (tool === "") return {};
  if (sort === "value") return typed(problem, row, column, sudokuRows(problem.sudoku)[row][column] === name ? "." : name);
  if (sort === "region") {
    const rows = regionRows(problem.regions);
    const old = rows[row][column];
    rows[row][column] = name;
    if (!rows.flat().includes(old)) throw new Fault(`That is the last square of region ${old}; give the region another one first.`);
    return { regions: asRegions(rows) };
  }

  const rows = problem.marks.split("/");
  const line = (rows[row] ?? "").padEnd(column + 1, ".");
  // Where there are no armies, a black piece is like any other.
  const old = problem.rule.toLowerCase() === "peaceable" ? line[column] : line[column].replace("b", "o").replace("B", "O");
  const isOwn = "ob".includes(tool);
  if (isOwn && old in OBSTACLES) throw new Fault(`That square has ${OBSTACLES[old]}, so it takes no piece of your own.`);
  // A capital is a piece on an exempt square.
  const isExempt = "?OB".includes(old);
  const symbol = isOwn && isExempt ? tool.toUpperCase() : tool;
  const bare = isExempt ? "?" : ".";
  rows[row] = withSymbol(line, column, old === symbol ? bare : symbol);
  return { marks: asMarks([...rows].map((text) => text ?? "")) };
}

/** @param {Problem} problem @returns {Edit} */
export const cleared = ({ sudoku }) => ({ marks: "", sudoku: sudoku && blankSudoku(sudokuRows(sudoku).length) });

/** Leaves a Sudoku, whose regions are no part of any other problem. @param {Problem} problem @returns {Edit} */
const offSudoku = ({ sudoku }) => (sudoku ? { sudoku: "", regions: "" } : {});

/**
 * A new choice in the menu of pieces. What only another family has goes.
 * @param {Problem} problem @param {string} piece @param {boolean} wasTiles @param {boolean} isTiles @returns {Edit}
 */
export function choseToPlace(problem, piece, wasTiles, isTiles) {
  if (piece === SUDOKU) return { ...DEFAULTS, stepper: problem.stepper, sudoku: blankSudoku(9) };
  const pieces = wasTiles === isTiles ? problem.pieces : "";
  if (!isTiles) return { ...offSudoku(problem), piece, pieces, copies: "", packing: "" };
  const marks = asMarks(problem.marks.replaceAll("@", ".").replaceAll("+", "*").split("/"));
  return { sudoku: "", piece, pieces, marks, rule: DEFAULTS.rule, regions: "", quota: "" };
}

/** Says what a change of a field has removed from the board, if anything. @param {Problem} old @param {Problem} problem */
export function lossBy(old, problem) {
  const drawn = { marks: old.marks, regions: old.regions, sudoku: old.sudoku.replace(/[./]/g, "") };
  const names = { marks: "marks on the board", regions: "regions", sudoku: "values" };
  const lost = /** @type {const} */ (["marks", "regions", "sudoku"]).filter((field) => drawn[field] && problem[field] !== old[field]);
  return lost.length > 0 ? `That has changed your ${lost.map((field) => names[field]).join(" and ")}. Undo brings them back.` : "";
}

/** A new value in one of the other fields. @param {Problem} problem @param {string} id @param {string} value @returns {Edit} */
export function filledIn(problem, id, value) {
  const { piece, rule, rows, columns, regions } = problem;
  if (id === "side") return { sudoku: blankSudoku(Number(value)), regions: "" };
  if (id === "regions" && value) {
    const drawn = stripes(rows);
    if (!drawn) throw new Fault(`regions are drawn by hand on 1 to ${LETTERS.length} rows; choose another size, or paste them`, "regions");
    return { regions: drawn, columns: rows, piece: piece === DEFAULTS.piece && rule === DEFAULTS.rule ? "kings" : piece };
  }
  if (id !== "rows") return { [id]: value };
  // A square board stays square, and its regions start again.
  const isRedrawn = regions !== "" && Number(value) !== regionRows(regions).length;
  return { rows: value, columns: rows === columns ? value : columns, regions: (isRedrawn && stripes(value)) || regions };
}

/** Whether a link can hold these names of regions as they are. @param {string[][]} regions */
export const arePlain = (regions) => regions.flat().every((name) => /^[\p{L}\p{N}_ -]+$/u.test(name));

/**
 * What a paste has said.
 * @param {Problem} problem @param {string} setting `board`, `regions` or `sudoku`. @param {string} family The problem's.
 * @param {NonNullable<import("./runner.js").Reply["layout"]>} layout @returns {Edit}
 */
export function pasted(problem, setting, family, layout) {
  const names = [...new Set(layout.regions.flat())];
  const regions = asRegions(arePlain(layout.regions) ? layout.regions : layout.regions.map((row) => row.map((name) => String(names.indexOf(name) + 1))));
  if (setting === "sudoku") return { ...DEFAULTS, stepper: problem.stepper, sudoku: layout.grid.join("/"), regions };

  const size = { rows: String(layout.rows), columns: String(layout.columns) };
  const isSameSize = size.rows === problem.rows && size.columns === problem.columns;
  if (setting === "board") return { ...(isSameSize ? {} : { regions: "" }), ...offSudoku(problem), ...size, marks: asMarks(layout.grid) };
  const keepsPiece = family === "pieces" && problem.regions !== "";
  const puzzle = keepsPiece ? {} : { ...DEFAULTS, stepper: problem.stepper, piece: "kings" };
  return { ...puzzle, ...size, regions, marks: isSameSize ? problem.marks : "" };
}
