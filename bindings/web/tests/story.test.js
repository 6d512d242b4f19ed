// Walks whole recordings of every family, and holds each sentence against the board, the matrix or the formula, and the key.

import assert from "node:assert/strict";
import test from "node:test";
import { IN_ONE_BROWSER, boardcover, newPage } from "./browser.js";
import { view, walk } from "./viewer.js";

/** The squares that some text names. */
const named = (text) => [...new Set(text.match(/\br\dc\d|\b[a-z]\d+\b(?!')/g))].sort();
const without = (all, some) => all.filter((one) => !some.includes(one));
const within = (some, all) => without(some, all).length === 0;

/** A square's file and rank, as numbers. */
const coordinates = (square) => ({ file: square.charCodeAt(0), rank: Number(square.slice(1)) });

/** The squares of the regions in `named.txt`. */
const REGIONS = { red: /[ab][34]|r[12]c[12]/, blue: /[cd][34]|r[12]c[34]/, tan: /[ab][12]|r[34]c[12]/, pink: /[cd][12]|r[34]c[34]/ };

/** Whether a square belongs to an item, by the item's name. */
function belongs(square, item) {
  const { file, rank } = coordinates(square);
  const [from, to] = named(item).map(coordinates);
  const [, region] = item.match(/(?:region|box) ([a-z]+)$/) ?? [];
  const [, unit, number] = item.match(/ in (row|column|box) (\d)/) ?? [];
  if (region) return REGIONS[region].test(square);
  if (unit) return unit === "box" || square.includes(unit[0] + number);
  if (/row \d+( for .)?$/.test(item)) return item.includes(`row ${rank}`);
  if (/column [a-z]( for .)?$/.test(item)) return item.includes(`column ${square[0]}`);
  if (item.includes("↗")) return file - from.file === rank - from.rank;
  if (item.includes("↘")) return file - from.file === from.rank - rank;
  if (item.includes("–")) return from.file <= file && file <= to.file && from.rank <= rank && rank <= to.rank;
  return item.startsWith("clique") || named(item).includes(square);
}

/** The pieces and the rows change just as the sentence says, and what was just chosen is marked. */
function checkMove(before, now) {
  const [, verb, move = ""] = now.story.match(/^(Choose|Take(?! no more)) (.+?)(?: back|, which |\. )/) ?? [];
  const label = move.replace(/^(option|vertex) /, "");
  if (now.hasBoard) {
    assert.deepEqual(without(now.pieces, before.pieces), verb === "Choose" ? named(move) : []);
    assert.deepEqual(without(before.pieces, now.pieces), verb === "Take" ? named(move) : []);
    assert.deepEqual(now.latest, verb === "Choose" ? named(move) : []);
    assert.deepEqual(now.refuted, verb === "Take" ? named(move) : []);
    if (verb === "Choose") assert.ok(within(named(move), before.available), "what is chosen was available");
  }
  if (now.hasMatrix) {
    assert.deepEqual(without(now.chosenRows, before.chosenRows), verb === "Choose" ? [label] : []);
    if (verb === "Choose") assert.equal(label, before.wayRows[0], "the first way that is marked is taken");
  }
  const [, skipped] = now.story.match(/^(?:Leave (.+) empty|Take no more for ([^.]+))\./)?.filter(Boolean) ?? [];
  if (skipped) assert.ok(before.next.every((square) => belongs(square, skipped)) && before.ways.length + before.wayRows.length === 0);
}

/** What the sentence branches on, and its ways forward, are what the board and the matrix mark. */
function checkBranching({ story, hasBoard, available, ways, wayRows, next, stuck, item, subject: shownSubject, hasMatrix, tray, markedTile }) {
  const [, left] = story.match(/That leaves (\d+) ways? forward/) ?? [];
  if (left && hasMatrix) assert.ok([left - 1, Number(left)].includes(wayRows.length));
  const [, subject, count, list] = story.match(/(?:Branch on|Next is) ([^,.]+).* (\d+) ways? forward: (.+)\.$/) ?? [];
  if (!subject) return;

  assert.ok(next.every((square) => belongs(square, subject)) && stuck.length === 0);
  assert.ok(next.length > 0 || !hasBoard || /count|tile|tie|balance/.test(subject), "the subject is marked");
  assert.deepEqual(markedTile, subject.match(/^tile (\w)$/)?.slice(1) ?? []);
  if (shownSubject !== undefined && hasBoard) assert.equal(shownSubject, `next: ${subject}`);
  if (hasBoard) assert.ok(within(named(list), available), "each way forward is available");
  if (hasBoard && tray.length === 0 && !/\d more/.test(list)) assert.deepEqual(ways, named(list));
  if (hasMatrix) assert.equal(wayRows.length, count - /take no more|leave it empty/.test(list));
  if (hasMatrix && story.includes("Branch on")) assert.deepEqual(item, [subject]);
}

/** The reason that the sentence gives for a dead end can be seen on the board. */
function checkDeadEnd({ story, hasBoard, hasMatrix, pieces, available, stuck, attackers, item, subject, markedTile, node }) {
  const [, why] = story.match(/Dead end: ([^.]+)\./) ?? [];
  assert.equal(node === "dead", why !== undefined);
  if (!why || !hasBoard) return;
  const isMarked = (name) => (hasMatrix ? assert.deepEqual(item, [name]) : assert.equal(subject, `stuck: ${name}`));
  // Each reason's pattern, and a check that takes what the pattern captures.
  const reasons = [
    [/^no option is left for (.+)|^(.+) must have a piece/, (line) => {
      if (why.includes("option") || stuck.length > 1) isMarked(line);
      assert.ok(stuck.every((square) => belongs(square, line)));
      assert.deepEqual(markedTile, line.match(/^tile (\w)$/)?.slice(1) ?? []);
      if (/^(row|column|diagonal|square)/.test(line)) assert.ok(stuck.length > 0 && stuck.every((square) => !pieces.includes(square) && !available.includes(square)));
    }],
    [/^nothing dominates (.+), and/, (list) => assert.ok(within(named(list), stuck) && stuck.every((square) => !attackers[square]))],
    [/^(\w+) has (\d+) attacker/, (square, number) => assert.deepEqual([stuck, attackers[square] ?? 0], [[square], Number(number)])],
    [/^(.+) has (\d+) pieces? and needs/, (zone, number) => {
      assert.ok(stuck.every((square) => belongs(square, zone)));
      assert.equal(stuck.filter((square) => pieces.includes(square)).length, Number(number));
    }],
    [/^the placement needs \d+ more .* has (\d+) place/, (number) => assert.ok(stuck.length === Number(number) && within(stuck, available))],
    [/^the givens (.+) attack each other/, (list) => assert.deepEqual(stuck, named(list))],
    [/^(.+) has \d+ and needs/, isMarked],
  ];
  const [pattern, check] = reasons.find(([reason]) => reason.test(why));
  check(...why.match(pattern).slice(1).filter(Boolean));
}

/** A unit clause or a conflict is one, comes from the rule that is named, and is marked. The board changes as the sentence says. */
function checkClause(before, now) {
  const [, sort, text, rule] = now.story.match(/^(Unit clause|Conflict):.*? \((.*)\) .* Its rule: ([^.]+)\./) ?? [];
  assert.equal(now.clause === undefined, sort === undefined);
  if (sort) {
    const isQuotedWhole = !text.includes("…");
    assert.deepEqual([isQuotedWhole ? now.clause.text : text, now.clause.rule], [text, rule]);
    assert.deepEqual(now.clause.values.filter((value) => value !== "false"), sort === "Conflict" ? [] : ["true"]);
    if (now.hasBoard) assert.deepEqual(sort === "Conflict" ? now.stuck : now.next, named(now.clause.text));
  }
  assert.equal(now.node === "dead", sort === "Conflict");

  const [, variable = "", value] = now.story.match(/(?:so|that) (\S+) is (true|false)\./) ?? [];
  if (!now.hasBoard || now.story.startsWith("Undo")) return;
  assert.deepEqual([now.latest, now.refuted], value === "true" ? [named(variable), []] : [[], named(variable)]);
  assert.deepEqual(without(now.pieces, before.pieces), value === "true" ? without(named(variable), before.pieces) : []);
}

/** Tiles that touch differ in colour, and the tray counts what is laid. `tiles` are the labels of those, as in `D:a1,b1`. */
function checkTiles({ fills, tray }, tiles, supply, columnsOfACylinder) {
  const touch = (a, b) => {
    const across = Math.abs(coordinates(a).file - coordinates(b).file);
    return Math.min(across, Math.abs(columnsOfACylinder - across)) + Math.abs(coordinates(a).rank - coordinates(b).rank) === 1;
  };
  const squares = tiles.flatMap((tile) => named(tile).map((square) => ({ square, tile })));
  for (const a of squares) {
    for (const b of squares.filter((other) => touch(a.square, other.square))) assert.equal(fills[a.square] === fills[b.square], a.tile === b.tile);
  }
  const left = (entry) => entry.replace(/\d+$/, (number) => number - tiles.filter((tile) => tile[0] === entry[0]).length);
  assert.deepEqual(tray, supply.map(left));
}

/** A value is shown in small print just where its cell is empty, and its row, column and box have it not. */
function checkCandidates({ story, values, candidates }, side) {
  // On the way back, what has been tried is gone too.
  if (story.startsWith("Take")) return assert.ok(!candidates.includes(story.split(" ")[1]));
  const numbers = Array.from({ length: side }, (_, at) => at + 1);
  const band = (digit) => Math.ceil(digit / Math.sqrt(side));
  const sees = (a, b) => a[1] === b[1] || a[3] === b[3] || (band(a[1]) === band(b[1]) && band(a[3]) === band(b[3]));
  const empty = numbers.flatMap((row) => numbers.map((column) => `r${row}c${column}`)).filter((cell) => !values[cell]);
  const fits = (cell, value) => Object.entries(values).every(([other, its]) => Number(its) !== value || !sees(cell, other));
  assert.deepEqual(candidates, empty.flatMap((cell) => numbers.filter((value) => fits(cell, value)).map((value) => `${cell}=${value}`)));
}

/** The key explains each mark that the board has had, and names the side of the thick line that the search has branched on. */
async function checkKey(page, steps) {
  const key = await page.innerText("#meanings");
  const looks = await page.locator("#board-key i").evaluateAll((all) => all.map((sample) => sample.className).join(" "));
  const marks = { available: /available|candidate/, ways: /way/, latest: /latest/, refuted: /refuted/, givens: /given/, next: /next/, stuck: /stuck/ };
  for (const [mark, look] of Object.entries(marks)) {
    if (steps.some((step) => step[mark].length > 0)) assert.match(looks, look);
  }

  assert.match(key, /A solution is a set of options|A variable is true/);
  const hasThickLine = (await page.locator(".divide").count()) > 0;
  assert.equal(key.includes("thick line"), hasThickLine);
  const sides = new Set(steps.filter((step) => step.item.length > 0 && step.node === "branch").map((step) => (step.isSecondary ? "right" : "left")));
  const claim = sides.size > 1 ? "on both sides" : `only ${[...sides]}`;
  if (hasThickLine && sides.size > 0) assert.ok(key.includes(`branches ${claim}`), `${claim}: ${key}`);
  const hasTable = await page.isVisible("#formulation");
  assert.equal((await page.innerText("#notices")).includes("is left out"), !hasTable);
}

/** Walks one recording. A whole one has as many solutions as the command counts. */
async function checkRecording(page, problem, method, most) {
  const steps = await walk(await view(page, `${problem} ${method}`), most);
  const isSat = method.includes("sat");
  const tiles = [];
  steps.forEach((now, index) => {
    try {
      assert.ok(now.isFollowed, "what is marked is in view");
      if (isSat) return checkClause(steps[index - 1] ?? now, now);
      if (index > 0) checkMove(steps[index - 1], now);
      checkBranching(now);
      checkDeadEnd(now);
      assert.deepEqual(now.givens, steps[0].pieces);
      if (now.hasMatrix && now.hasBoard) assert.deepEqual([named(now.chosenRows.join()), named(now.liveRows.join())], [now.pieces, now.available]);

      if (now.story.startsWith("Choose")) tiles.push(now.story.split(" ")[1]);
      if (/^Take \S+ back/.test(now.story)) tiles.pop();
      if (now.tray.length > 0) checkTiles(now, tiles, steps[0].tray, problem.includes("cylinder") ? 4 : Infinity);
      if (problem.includes("--sudoku")) checkCandidates(now, problem.includes("sudoku.txt") ? 9 : 4);
    } catch (cause) {
      throw new Error(`${method}, step ${index + 1}: ${JSON.stringify(now)}`, { cause });
    }
  });
  await checkKey(page, steps);
  if (steps.length === most) return;

  const solutions = steps.filter((step) => step.story.includes("This is solution"));
  assert.ok(solutions.every((step) => step.node === "solution"));
  assert.equal(solutions.length, Number(boardcover("count", ...problem.split(" "))), method);
  assert.match(steps.at(-1).story, new RegExp(`The search is over, with ${solutions.length || "no"} solution`));
}

const METHODS = ["--engine dlx", "--branching first", "--engine backtrack", "--engine sat"];
/** One of each family. */
const FAMILIES = ["queens 4", "kings --regions named.txt", "--graph ring.col", "dominoes 3x4", "--sudoku small.txt --regions named.txt", "--cover shifts.dlx"];
const VARIANTS = [
  "bishops 3 --pieces max", "knights 3 --pieces max", "queens 3 --rule peaceable", "queens 4 --rule dominating",
  "kings 3 --rule independent-dominating", "kings 2x3 --piece-attackers 2 -k 3", "wazirs 4 --quota 1", "rooks 3 -k 1 --with bishops=1",
  "queens --board given.txt", "rooks --board walls.txt --pieces max", "queens --board clash.txt", "--graph ring.col --rule dominating",
  "trominoes 3x3 --copies 1..2", "dominoes 2x4 --topology cylinder", "--cover vans.dlx",
];
/** The recordings of the variants, and those whose matrix is left out, are walked this far. */
const MOST_STEPS = 100;

for (const problem of [...FAMILIES, ...VARIANTS]) {
  const isVariant = VARIANTS.includes(problem);
  test(`each sentence agrees with what is shown: ${problem}`, isVariant ? IN_ONE_BROWSER : {}, async (t) => {
    const page = await newPage(t);
    const methods = METHODS.filter((method) => !(problem.includes("--cover") && method.includes("backtrack")));
    for (const method of methods) await checkRecording(page, problem, method, isVariant ? MOST_STEPS : Infinity);
  });
}

test("tilings and Sudokus can be followed without their matrix", IN_ONE_BROWSER, async (t) => {
  const page = await newPage(t);
  for (const problem of ["pentominoes 3x20", "--sudoku sudoku.txt"]) {
    for (const method of ["--engine dlx", "--engine backtrack"]) {
      await checkRecording(page, problem, method, MOST_STEPS);
      assert.match(await page.innerText("#notices"), /The matrix is left out/);
      assert.match(await page.innerText("#meanings"), /A tile is covered|A cell, such as r1c2/);
    }
  }
});
