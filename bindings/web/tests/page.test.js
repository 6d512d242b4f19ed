// The page's fields, board and links. `answers.test.js` checks what it answers.

import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, PROJECTOR, assertNoOverflow, newPage } from "./browser.js";
import { address, answer, asShown, follow, home, marked, paste, saved, server, shows, square, type, typeOver, visit } from "./site.js";

/** Clicks a square with a tool, and waits for a word in its description. */
async function click(page, tool, name, word) {
  await page.getByLabel(tool, { exact: true }).check();
  await square(page, name).click();
  if (word) await square(page, name).and(page.locator(`[aria-label*="${word}"]`)).waitFor();
}

const hasAddress = (page, hash) => page.waitForFunction((expected) => location.hash === expected, hash);

test("a clicked board travels in the link, and its command line is the command's", async (t) => {
  const first = await visit(t, "#piece=rooks&rows=4&columns=5&pieces=any");
  for (const [tool, name, word] of [["a hole", "a4", "hole"], ["a wall", "c2", "wall"], ["a placed piece", "e1", "placed"]]) await click(first, tool, name, word);
  const page = await visit(t, await address(first));
  assert.equal(await saved(page, "board.txt"), "*....\n.....\n..#..\n....@\n");
  assert.equal(await answer(page, "count"), `${(await asShown(page)).trim()} placements`);
});

test("pieces are placed by keyboard, and only what breaks the rule is a conflict", async (t) => {
  const page = await visit(t, "#rows=4&columns=4");
  await page.focus("#choices :checked");
  for (const key of ["Tab", "Enter", "ArrowRight", "ArrowDown", "Space"]) await page.keyboard.press(key);
  await shows(page, "caption", "These attack each other: a4–b3.");
  assert.deepEqual(await page.locator("#board button:not(.attacked)").evaluateAll((all) => all.map((cell) => cell.ariaLabel)), ["d2", "c1"]);
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "previous");
  await follow(page, "#rows=4&columns=4&marks=.o/...o/o/..o", "4x4");
  await shows(page, "caption", "this is a solution");

  await follow(page, "#rule=dominating&rows=4&columns=4&marks=/.oo", "dominating");
  assert.deepEqual(await marked(page, "conflict"), []);
  await follow(page, "#rule=peaceable&rows=4&columns=4&marks=oo", "peaceable");
  assert.deepEqual([await marked(page, "conflict"), await page.textContent("#caption")], [[], "No conflict, but no solution yet: white has 2 and black has 0, but the armies must be equal."]);
  await click(page, "my black piece", "c1", "black piece");
  await click(page, "my black piece", "d3", "black piece");
  await shows(page, "caption", "The rule is kept, with 2 pieces of each colour");
  await click(page, "my black piece", "b1", "conflict");
  assert.deepEqual(await marked(page, "conflict"), ["b4", "b1"]);
});

test("nothing is lost: not to an own piece, a dismissed solution, Clear or a paste", async (t) => {
  const start = "#rows=4&columns=4&pieces=2&marks=*%23%3F/%40/..o";
  const page = await visit(t, start);
  for (const name of ["a4", "b4", "a3"]) {
    await click(page, "my piece", name);
    await shows(page, "notice", "takes no piece of your own");
  }
  await click(page, "my piece", "c4", "exempt, piece");
  await click(page, "my piece", "c4");
  await hasAddress(page, start);

  await answer(page, "solve");
  await click(page, "a hole", "a1");
  await shows(page, "answer", /^$/);
  assert.deepEqual([await address(page), await marked(page, "piece")], [start, ["a3", "c2"]]);

  await page.click("#clear");
  await hasAddress(page, "#rows=4&columns=4&pieces=2");
  await paste(page, "board", "..\n.*");
  await shows(page, "subject", "2x2");
  await page.click("#undo");
  await page.keyboard.press("Control+z");
  await hasAddress(page, start);
  await page.click("#redo");
  await page.keyboard.press("Control+Shift+z");
  await hasAddress(page, "#rows=2&columns=2&pieces=2&marks=/.*");
});

test("a fault stands beside its field, names no flag, and locks the board", async (t) => {
  const page = await visit(t, "#piece=kings&rows=4&columns=4", PHONE);
  const assertBeside = async (id) => {
    await page.locator(`#${id}[aria-invalid=true]`).waitFor();
    const [field, fault] = await Promise.all([id, "fault"].map((name) => page.locator(`#${name}`).boundingBox()));
    assert.ok(fault.y > field.y && fault.y < field.y + field.height + 20, id);
    assert.doesNotMatch(await page.textContent("#fault"), /--|\b[A-Z]{4,}\b/);
  };
  for (const [id, bad, good] of [["pieces", "many", ""], ["columns", "four", "4"], ["quota", "-1", ""], ["rows", "100000", "4"]]) {
    await typeOver(page, id, bad);
    await square(page, "a1").click({ force: true });
    await assertBeside(id);
    await square(page, "b1").click({ force: true });
    await type(page, id, good);
    await shows(page, "subject", "kings on 4x4");
  }
  assert.equal(await address(page), "#piece=kings&rows=4&columns=4");

  const links = { "piece=rooks&rows=65536&columns=65537": "rows", "rows=4&piece=kongs": "piece", "piece=dominoes&rule=dominating": "rule", "rows=4&quota=1&columns=4&pieces=3": "pieces", "regions=AB/AB": "piece" };
  for (const [fields, id] of Object.entries(links)) {
    await follow(page, `#${fields}`, /./, "fault");
    await assertBeside(id);
  }
});

test("what is typed during loading is kept, and a failed load says so", async (t) => {
  t.after(() => (server.before = async () => {}));
  const page = await newPage(t, PROJECTOR, /404|board\.js/);
  const gates = { "main.js": [], "boardcover_bg.wasm": [] };
  const opened = Object.fromEntries(Object.entries(gates).map(([name, gate]) => [name, new Promise((resolve) => gate.push(resolve))]));
  server.before = (name) => opened[name];
  await page.goto(`${home}#piece=rooks`, { waitUntil: "commit" });
  await type(page, "rows", "5");
  gates["main.js"][0]();
  await hasAddress(page, "#piece=rooks&rows=5&columns=5");
  await typeOver(page, "pieces", "3");
  gates["boardcover_bg.wasm"][0]();
  await shows(page, "subject", "5 non-attacking rooks on 5x5");
  assert.equal(await answer(page, "count"), "600 placements");

  for (const missing of ["boardcover_bg.wasm", "worker.js", "board.js"]) {
    server.before = async (name) => assert.notEqual(name, missing);
    await page.reload();
    await shows(page, "subject", "did not load");
    assert.doesNotMatch(await page.innerText("body"), /memory/);
  }
});

test("a bad paste and a problem that is too large get the library's message, and lose nothing", async (t) => {
  const page = await visit(t, "#marks=.*");
  await paste(page, "board", "...\n.<b>\n...");
  await shows(page, "misread", /line 2, column 2[^]*<b>/);
  assert.deepEqual([await marked(page, "hole"), await page.inputValue("#text")], [["b8"], "...\n.<b>\n..."]);
  await paste(page, "board", "0 0\n0 0");
  await shows(page, "misread", "“Other symbols of a board: 0=open”");

  await page.fill("#legend", "2=wall");
  await paste(page, "board", "\uFEFF3\r\n1 1 2\r\n1 0 1\r\n1 1 1\r\n");
  await shows(page, "subject", "3x3");
  for (const rows of ["100000", "3"]) {
    await type(page, "rows", rows);
    await shows(page, "fault", rows === "3" ? /^$/ : /limit/);
  }
  assert.deepEqual([await marked(page, "hole"), await marked(page, "wall")], [["b2"], ["c3"]]);

  await follow(page, "#piece=knights&rows=30000&columns=30000", "30000");
  await page.locator("#undrawn").waitFor();
  await page.click("#dimacs");
  await shows(page, "saving", /past the limit/);
  // Cut to 32 bits, this number would be a small one.
  await follow(page, "#piece=rooks&pieces=4294967298", /past the limit/, "fault");
});

test("regions come by a paste and by clicks, and keep their names", async (t) => {
  const page = await visit(t);
  await paste(page, "regions", "red red blue blue\nred red blue blue\ntan tan pink pink\ntan tan pink pink\n");
  await shows(page, "subject", "kings on 4x4");
  assert.equal(await answer(page, "count"), "2 placements");
  await click(page, "region red", "c4", "region red");
  await saved(page, "regions.txt");
  assert.deepEqual([await answer(page, "count"), await asShown(page)], ["1 placement", "1\n"]);
  await click(page, "my piece", "a4", "piece");
  await click(page, "my piece", "c4", "conflict");
  await shows(page, "caption", "too many for one row, column or region: a4–c4.");

  await follow(page, "#rows=2&columns=2", "2x2");
  await page.check("#regions");
  await click(page, "region A", "a1", "region A");
  await click(page, "region A", "b1");
  await shows(page, "notice", "last square of region B");
  assert.equal(await address(page), "#piece=kings&rows=2&columns=2&regions=AA/AB");
  await page.uncheck("#regions");
  await shows(page, "notice", "changed your regions. Undo brings them back");
});

test("a tiling and a Sudoku come by a paste and by clicks", async (t) => {
  const page = await visit(t, "#rule=dominating");
  await page.selectOption("#piece", "dominoes");
  await paste(page, "board", "*..\n...\n...");
  await shows(page, "subject", "3x3 by dominoes");
  assert.equal(await answer(page, "count"), "4 solutions");
  await click(page, "a hole", "b2", "hole");
  assert.equal(await answer(page, "solve"), "No solution");
  await page.check("#packing");
  assert.equal(await answer(page, "max"), "The most: 3");
  assert.ok(await page.isVisible("#drawing"));
  assert.match(await page.textContent("#subject"), /\(2 holes\)$/);

  await page.selectOption("#piece", "a Sudoku");
  await shows(page, "subject", "side 9 with 0 given");
  for (const side of ["16", "12", "8", "6", "4"]) {
    await page.selectOption("#side", side);
    await shows(page, "subject", `side ${side} with 0 given`);
  }
  await click(page, "2", "r1c1", "2");
  for (const key of ["ArrowRight", "2", "2"]) await page.keyboard.press(key);
  await shows(page, "caption", "the same value: r1c1–r1c2");
  await page.keyboard.press("Backspace");
  assert.equal(await answer(page, "count"), "72 solutions");

  // These rules show boxes that are higher than wide, in which the two 1s clash.
  await paste(page, "sudoku", `1 . | . . | . .\n. . | . . | . .\n. 1 | . . | . .\n----+-----+----\n${". . | . . | . .\n".repeat(3)}`);
  await shows(page, "caption", "r1c1–r3c2");
  await paste(page, "sudoku", `0F${".".repeat(254)}`);
  await shows(page, "subject", "side 16 with 2 given");
  assert.match(await address(page), /^#sudoku=1G\.{14}\//);
});

test("a link that was typed by hand means what it says, or is refused, and stays text", async (t) => {
  const page = await visit(t);
  const counts = [["unique=no", "2 placements"], ["unique=yes", "1 placement"], ["marks=+/+/+/+", "0 placements"], ["piece=rook+bishop&pieces=1", "16 placements"], ["pieces=min", "1 placement"], ["piece=dominoes&pieces=min", "36 solutions"]];
  for (const [fields, expected] of counts) {
    await follow(page, `#rows=4&columns=4&${fields}`, "4x4");
    assert.equal(await answer(page, "count"), expected, fields);
  }
  await follow(page, "#sudoku=1000002003000004", "side 4 with 4 given");

  const markup = ["piece", "rule", "rows", "pieces", "topology", "marks", "regions", "quota", "copies", "sudoku", "stepper"].map((field) => [`${field}=<img src=x>`, /./]);
  const faults = [["rows=4..6&columns=4..6", "4..6"], ["unique=false", "yes or no"], ["marks=title/*", "title"], ["size=10", "unknown field"], ["piece=--help", "--help"], ["sudoku=12/21/..", "square"], [`sudoku=${".".repeat(16)}&piece=kings`, "takes no"]];
  for (const [fields, fault] of [...faults, ...markup]) {
    await follow(page, `#${fields}`, fault, "fault");
    await page.click("#count");
    assert.deepEqual([await page.textContent("#subject"), await page.textContent("#answer"), await page.locator("img[src=x]").count()], ["This problem needs a correction", "", 0]);
  }
});

test("nothing overflows, in any family and at either size", async (t) => {
  const page = await visit(t, "#rows=2");
  await page.evaluate(() => (document.getElementById("paste").open = true));
  const links = await page.locator("#examples a").evaluateAll((all) => all.map((link) => link.hash));
  for (const link of [...links, "#pieces=many", "#piece=rooks&rows=40&columns=40", "#rows=10&columns=10"]) {
    await follow(page, link, /./);
    if (/pentominoes|rows=40/.test(link)) await answer(page, link.includes("40") ? "count" : "solve");
    for (const size of [PROJECTOR, PHONE]) {
      await page.setViewportSize(size);
      await assertNoOverflow(page, "header, form, section", `${link} at ${size.width}`);
    }
    await page.locator("#wider").waitFor({ state: link.includes("40") ? "visible" : "hidden" });
  }
  const { x, width } = await square(page, "j1").boundingBox();
  assert.ok(width >= 24 && x + width <= PHONE.width);
});
