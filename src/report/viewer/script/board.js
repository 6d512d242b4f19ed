// The board, with its pieces, tiles or values, and the tiles that are left.

import { add, byId, data, markOf } from "./recording.js";

/**
 * @typedef {import("./recording.js").Move} Move
 * @typedef {import("./recording.js").Place} Place
 * @typedef {import("./recording.js").State} State
 * @typedef {import("./recording.js").Step} Step
 */

/** Each distinct place, with how often it occurs. @param {Place[]} places */
function tally(places) {
  /** @type {Map<string, {place: Place, count: number}>} */
  const tallies = new Map();
  for (const place of places) {
    const count = tallies.get(String(place))?.count ?? 0;
    tallies.set(String(place), { place, count: count + 1 });
  }
  return [...tallies.values()];
}

/**
 * The SVG path of those edges of a square that lie on the outline of its tile.
 * @param {Move} tile @param {Place} place @param {number} side
 */
function outlineAt(tile, [row, column], side) {
  const edges = [
    { down: -1, right: 0, path: `M0 0h${side}` },
    { down: 1, right: 0, path: `M0 ${side}h${side}` },
    { down: 0, right: -1, path: `M0 0v${side}` },
    { down: 0, right: 1, path: `M${side} 0v${side}` },
  ];
  const inTile = new Set(tile.squares.map(String));
  const outer = edges.filter(({ down, right }) => !inTile.has(String([row + down, column + right])));
  return outer.map((edge) => edge.path).join("");
}

/** The colour that a sort of tile has, after it has passed over some. Past the palette, any other hue will do. */
function tileColour(sort = 0, passed = 0) {
  const { palette } = data;
  return passed < palette.length ? palette[(sort + passed) % palette.length] : `hsl(${(passed * 137.5) % 360} 60% 60%)`;
}

/** A colour for each of some tiles: the first that no earlier tile beside it has. @param {Move[]} tiles */
function coloursOf(tiles) {
  /** @type {Map<string, string>} */
  const onSquare = new Map();
  return tiles.map(({ squares, touches, sort }) => {
    const nearby = touches.map((place) => onSquare.get(String(place)));
    let passed = 0;
    while (nearby.includes(tileColour(sort, passed))) passed += 1;
    for (const place of squares) onSquare.set(String(place), tileColour(sort, passed));
    return tileColour(sort, passed);
  });
}

/** Shows only those lines of the key that this search can need, in its own words. */
function fillBoardKey() {
  const isSat = data.engine === "sat";
  const isTiling = data.tiles.length > 0;
  const isSudoku = data.values > 0;
  const available = isSat ? "no value yet" : "available";
  /** @type {[string, string | false, string?][]} */
  const lines = [
    ["available", !isSudoku && (isTiling ? "a tile can cover it" : available)],
    ["candidate", isSudoku && (isSat ? available : "can go here"), "3"],
    [isSudoku ? "candidate way" : "way", !isSat && !isTiling && "way forward", isSudoku ? "3" : ""],
    ["attacked", data.attacked !== null && `${data.attacked} by 2`, "2"],
    ["attacked", data.attacked !== null && (isSat ? "false" : "ruled out")],
    [isTiling ? "latest-tile" : "latest", isSat ? "just made true" : "just chosen"],
    ["refuted", isSat ? "just made false" : "taken back", "×"],
    ["next", isSat ? "unit clause" : "next"],
    ["stuck", isSat ? "conflict" : "stuck"],
    ["given", data.moves.some((move) => move.isGiven) && "given"],
  ];
  for (const [look, meaning, sample = ""] of lines) {
    if (!meaning) continue;
    const line = add(byId("board-key"), "li");
    add(line, "i", { class: `is-${look}` }, sample);
    line.append(meaning);
  }
}

/** Draws each sort of tile, and returns the function that shows how many of it are left. */
function drawTray() {
  const entries = data.tiles.map(({ name, squares }, sort) => {
    const entry = add(byId("tray"), "li", { title: name });
    const rows = squares.map(([row]) => row);
    const columns = squares.map(([, column]) => column);
    const span = (/** @type {number[]} */ all) => Math.max(5, Math.max(...all) - Math.min(...all) + 1);
    const viewBox = [Math.min(...columns), Math.min(...rows), span(columns), span(rows)].join(" ");
    const picture = add(entry, "svg", { viewBox, fill: tileColour(sort) });
    for (const [y, x] of squares) add(picture, "rect", { x, y, width: 1, height: 1 });
    return { entry, label: add(entry, "span") };
  });

  return (/** @type {Step} */ step, /** @type {Move[]} */ laid) => data.tiles.forEach(({ name, most }, sort) => {
    const left = most === null ? Infinity : Math.max(0, most - laid.filter((tile) => tile.sort === sort).length);
    const { entry, label } = entries[sort];
    label.textContent = `${name}×${left === Infinity ? "∞" : left}`;
    entry.className = `${left === 0 ? "used" : ""} ${step.tile === sort ? markOf(step) : ""}`;
  });
}

/** How many pieces or tiles are down, with each kind of piece by itself. @param {Move[]} chosen */
function describeNumber(chosen) {
  const glyphs = [...new Set(data.moves.map((move) => move.glyph).filter(Boolean))];
  const ofEachKind = glyphs.map((glyph) => `${chosen.filter((move) => move.glyph === glyph).length} ${glyph}`);
  return `has ${glyphs.length > 1 ? ofEachKind.join(" and ") : chosen.length}; wanted: ${data.wanted}`;
}

/** The squares that a piece attacks, without those of its own army. @param {Move} piece @param {Move[]} chosen */
function hostileAttacks({ attacks, sort }, chosen) {
  const friends = data.hasArmies ? chosen.filter((other) => other.sort === sort).map((other) => String(other.squares[0])) : [];
  return attacks.filter((place) => !friends.includes(String(place)));
}

export function drawBoard() {
  const picture = byId("board").querySelector("svg");
  byId("board").hidden = !picture;
  if (!picture) return () => {};
  fillBoardKey();
  const showTray = drawTray();
  byId("subject").hidden = data.matrix !== null || data.engine === "sat";

  const layer = add(picture, "g", { id: "layer" });
  // The names of regions stay on top.
  picture.append(...picture.querySelectorAll(".region"));
  const side = Number(picture.dataset.side);
  const margin = Number(picture.dataset.margin);
  const whole = { width: side, height: side };
  const inset = { x: 2, y: 2, width: side - 4, height: side - 4 };
  const middle = { cx: side / 2, cy: side / 2 };
  const baseline = { x: side / 2, y: side / 2 + 11 };

  /**
   * Adds an element to a square, whose top left is then at 0, 0. Later elements lie on top.
   * @param {Place} place @param {string} tag @param {Record<string, string | number>} attributes
   */
  function put([row, column], tag, attributes, text = "") {
    const transform = `translate(${margin + side * column} ${margin + side * row})`;
    add(layer, tag, { transform, "data-place": `${row},${column}`, ...attributes }, text);
  }

  /** @param {Move[]} tiles @param {Move | undefined} latest */
  function putTiles(tiles, latest) {
    coloursOf(tiles).forEach((fill, at) => {
      for (const place of tiles[at].squares) put(place, "rect", { ...whole, fill, class: "tile" });
    });
    for (const tile of tiles) {
      const look = tile === latest ? "outline latest" : "outline";
      for (const place of tile.squares) put(place, "path", { d: outlineAt(tile, place, side), class: look });
    }
  }

  /** Where a move can go: a dot, or in a Sudoku its value in small print. @param {Move[]} available @param {Move[]} ways */
  function putAvailable(available, ways) {
    if (data.values === 0) {
      const ofPieces = ways.filter((move) => move.glyph);
      for (const { place } of tally(available.flatMap((move) => move.squares))) put(place, "circle", { ...middle, r: 4, class: "available" });
      for (const { place } of tally(ofPieces.flatMap((move) => move.squares))) put(place, "circle", { ...middle, r: 9, class: "way" });
      return;
    }
    const across = Math.ceil(Math.sqrt(data.values));
    const pitch = (side - 6) / across;
    for (const move of available) {
      const x = 3 + pitch * ((move.sort % across) + 0.5);
      const y = 3 + pitch * (Math.floor(move.sort / across) + 0.85);
      const look = ways.includes(move) ? "available candidate way" : "available candidate";
      put(move.squares[0], "text", { x, y, "font-size": Math.min(pitch, 13), class: look }, move.glyph ?? "");
    }
  }

  return (/** @type {Step} */ step, /** @type {State} */ state) => {
    const chosen = [...state.chosen].map((move) => data.moves[move]).filter((move) => move?.squares.length > 0);
    const latest = data.moves[step.latest ?? -1];
    const available = data.moves.filter((_, move) => state.isAvailable(move));
    const attacked = tally(chosen.flatMap((move) => hostileAttacks(move, chosen)));
    const open = new Set([...chosen, ...available].flatMap((move) => move.squares).map(String));
    const ruledOut = data.attacked ? data.moves.flatMap((move) => move.squares).filter((place) => !open.has(String(place))) : [];

    layer.replaceChildren();
    for (const { place } of tally([...ruledOut, ...attacked.map((square) => square.place)])) put(place, "rect", { ...whole, class: "attacked" });
    putTiles(chosen.filter((move) => !move.glyph), latest);
    for (const place of step.marked) put(place, "rect", { ...inset, class: `mark ${markOf(step)}` });
    putAvailable(available, step.ways.map((move) => data.moves[move]));
    for (const move of chosen) {
      const { squares: [place], glyph, isGiven } = move;
      if (glyph && move === latest) put(place, "circle", { ...middle, r: side / 2 - 3, class: "latest" });
      if (isGiven) put(place, "circle", { ...middle, r: side / 2 - 3, class: "ring" });
      if (glyph) put(place, "text", { ...baseline, class: "piece" }, glyph);
    }
    for (const place of latest && !chosen.includes(latest) ? latest.squares : []) put(place, "text", { ...baseline, class: "refuted" }, "×");
    for (const { place, count } of attacked) put(place, "text", { x: side - 4, y: 14, class: "counter" }, String(count));

    showTray(step, chosen);
    byId("tally").textContent = data.wanted ? describeNumber(chosen) : "";
    byId("subject").textContent = step.subject && `${markOf(step)}: ${step.subject}`;
    byId("subject").className = step.subject && `is-${markOf(step)}`;
  };
}
