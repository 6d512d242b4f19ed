// The page's answers, which are compared with those of the command.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { IN_ONE_BROWSER, boardcover, scratch } from "./browser.js";
import { address, answer, asShown, follow, marked, saved, server, shows, square, visit } from "./site.js";

/** The squares of the pieces on the board, in a form that does not depend on their order. */
const pieces = async (page) => (await marked(page, "piece")).sort().join(" ");
const sorted = (line) => line.trim().split(" ").sort().join(" ");

test("the heading, the caption, the command line and the downloads describe the answer that is shown", async (t) => {
  const page = await visit(t, "#rows=6&columns=6");
  const cases = [
    ["min", "The fewest that dominate: 3", "A solution of size 3", "the fewest dominating queens on 6x6", "min queens 6", "queens 6 --rule dominating -k 3"],
    ["max", "The most: 6", "A solution of size 6", "the most non-attacking queens on 6x6", "max queens 6", "queens 6 -k 6"],
    ["solve", "A solution", "A solution", "6 non-attacking queens on 6x6", "solve queens 6", "queens 6"],
  ];
  for (const [button, expected, caption, subject, command, problem] of cases) {
    assert.equal(await answer(page, button), expected);
    assert.equal(await saved(page, "problem.cnf"), boardcover("export", ...problem.split(" "), "--to=dimacs"));
    assert.equal(await saved(page, "problem.dlx"), boardcover("export", ...problem.split(" "), "--to=dlx"));
    assert.ok((await saved(page, "board.svg")).includes(`<title>${subject}</title>`));
    writeFileSync(join(scratch, "pieces.txt"), await pieces(page));
    for (const file of ["board.svg", "pieces.txt"]) assert.equal(boardcover("check", ...problem.split(" "), "--placement", file), "valid\n");
    const texts = await Promise.all(["#subject", "#caption", "#command"].map((id) => page.textContent(id)));
    assert.deepEqual(texts, [subject, `${caption}, for ${subject}.`, `boardcover ${command}`]);
  }

  await answer(page, "min");
  await page.click("#dismiss");
  const texts = await Promise.all(["#subject", "#answer", "#command"].map((id) => page.textContent(id)));
  assert.deepEqual(texts, ["6 non-attacking queens on 6x6", "", "boardcover count queens 6"]);
  // A count stays beside one's own piece.
  assert.equal(await answer(page, "count"), "4 placements");
  await square(page, "a1").click();
  await shows(page, "caption", "no solution yet");
  assert.equal(await page.textContent("#answer"), "4 placements");
});

test("it steps to the next, the previous and a random solution, and shows what each piece attacks", async (t) => {
  const page = await visit(t, "#rows=6&columns=6");
  const all = boardcover("solve", "queens", "6", "--all", "--format=squares").trim().split("\n").map(sorted);
  for (const [at, expected] of all.entries()) {
    assert.deepEqual([await answer(page, "next"), await pieces(page)], [`Solution ${at + 1}`, expected]);
  }
  assert.equal(sorted((await asShown(page, "--format=squares")).trim().split("\n").at(-1)), all[3]);
  assert.equal(await answer(page, "next"), "Solution 4");
  await shows(page, "notice", "no further solution: the problem has 4");
  await page.click("#previous");
  assert.deepEqual([await page.textContent("#answer"), await pieces(page)], ["Solution 3", all[2]]);
  assert.equal(await answer(page, "random"), "A random solution");
  assert.equal(await pieces(page), sorted(await asShown(page, "--format=squares")));

  await square(page, (await marked(page, "piece"))[0]).click();
  assert.equal(await page.locator("#board .pointed").count(), 15);
  assert.equal((await marked(page, "attacked")).length, 30);

  // The solutions after an optimum are those of its size and its rule.
  await answer(page, "min");
  const first = await pieces(page);
  await answer(page, "next");
  assert.notEqual(await pieces(page), first);
  assert.equal(await page.textContent("#subject"), "3 dominating queens on 6x6");
});

test("the heat map is the command's, and unlike an export leaves out the symmetry", async (t) => {
  const page = await visit(t, "#rows=5&columns=5&unique=yes");
  assert.equal(await answer(page, "heat"), "10 placements");
  assert.equal(await page.textContent("#subject"), "5 non-attacking queens on 5x5");
  assert.equal((await saved(page, "board.svg")).trim(), (await asShown(page, "--format=svg")).trim());
  await page.waitForFunction(() => document.getElementById("drawing").naturalWidth > 0);
  await page.click("#drawing");
  await shows(page, "subject", "up to");
  assert.equal(await address(page), "#rows=5&columns=5&unique=yes");
  assert.equal(await saved(page, "problem.cnf"), boardcover("export", "queens", "5", "--unique", "--to=dimacs"));
});

test("a long count shows progress, and goes on through a click and a download until it is stopped, all with no server", async (t) => {
  const page = await visit(t, "#piece=amazons&rows=16&columns=16&pieces=15");
  server.requests = [];
  await page.click("#count");
  await page.waitForFunction(() => document.getElementById("progress").value > 0);
  await square(page, "a1").click();
  await shows(page, "caption", "no solution yet");
  assert.match(await saved(page, "problem.dlx"), /amazons/);
  assert.deepEqual([await page.textContent("#answer"), await page.getAttribute("#stop", "aria-disabled")], ["", "false"]);
  await page.click("#stop");
  await shows(page, "answer", "Stopped");
  await follow(page, "#rows=6&columns=6", "6x6");
  assert.equal(await answer(page, "count"), "4 placements");
  assert.deepEqual(server.requests, []);
});

test("the timing table fills row by row, survives Stop, and has no time of zero", async (t) => {
  const page = await visit(t, "#rows=1&columns=1");
  await answer(page, "compare");
  const rows = await page.locator("#times tr").allInnerTexts();
  for (const engine of ["backtrack", "dlx", "sat", "bitset"]) assert.match(rows.find((row) => row.startsWith(engine)), /\t1\t.*\t[\d.]*[1-9][\d.]* ms\t/);

  await follow(page, "#rows=14&columns=14", "14x14");
  await page.click("#compare");
  await shows(page, "times", "backtrack");
  await page.click("#stop");
  await shows(page, "answer", "Stopped");
  assert.match(await page.textContent("#times"), /^(?!.*bitset).*backtrack/);
});

test("each example opens, and its command line gives its answer", async (t) => {
  const page = await visit(t, "#rows=2");
  const examples = {
    "Eight queens": ["count", "92 placements"], Bishops: ["max", "The most: 7"], "Dominating queens": ["min", "The fewest that dominate: 5"],
    "Peaceable armies": ["max", "The most: 5"], "LinkedIn's Queens": ["count", "1 placement"], "Star Battle": ["solve", "A solution"],
    Pentominoes: ["solve", "A solution"], "Mutilated board": ["count", "0 solutions"], Sudoku: ["count", "1 solution"],
  };
  assert.deepEqual(await page.locator("#examples a").allTextContents(), Object.keys(examples));
  for (const [name, [button, expected]] of Object.entries(examples)) {
    await follow(page, await page.getByRole("link", { name, exact: true }).getAttribute("href"), /./);
    assert.equal(await answer(page, button), expected, name);
    for (const file of (await page.textContent("#command")).match(/\w+\.txt/g) ?? []) await saved(page, file);
    assert.match(await asShown(page), button === "solve" ? /^[.A-Z\n]+$/ : new RegExp(`^${expected.match(/\d+/)}\n$`), name);
  }
});

test("each method steps in the viewer's frame, and the link keeps the step", async (t) => {
  const page = await visit(t, "#rows=4&columns=4");
  const frame = page.frameLocator("iframe");
  for (const [stepper, title] of [["dlx-first", "branching on the first item"], ["sat", "by sat"], ["backtrack", "by backtrack"]]) {
    await page.selectOption("#stepper", stepper);
    await page.press("#explain", "Enter");
    await frame.locator("h1", { hasText: title }).waitFor();
    await page.waitForFunction(() => document.activeElement.tagName === "IFRAME");
  }
  await frame.locator("#solution").press("Enter");
  await page.waitForFunction(() => /step=(?!1$)\d+/.test(location.hash));
  const again = await visit(t, await address(page));
  await again.frameLocator("iframe").getByText("Choose c1. This is solution 1.").waitFor();

  // The viewer goes with its method, and with its problem.
  await page.selectOption("#stepper", "dlx");
  await again.press("#examples a", "Enter");
  for (const each of [page, again]) await each.waitForFunction(() => !document.querySelector("iframe") && !location.hash.includes("step="));
});

// WebAssembly has 32-bit sizes, other vector instructions, and no threads.
test("every engine gives the command's answers", IN_ONE_BROWSER, async (t) => {
  const problems = [
    "count queens 8", "count queens 7 unique=yes", "count kings 5 pieces=any", "count bishops 5 pieces=max", "count rooks 4x6", "count knights 4x4 pieces=6",
    "count queens 5 rule=dominating", "count queens 4 rule=peaceable", "count queens 7 topology=torus", "count queens 4 pieces=2 with=knights=2",
    "max nightriders 5", "max bishops 4", "min kings 6", "count dominoes 4x6", ...["queens", "kings", "rooks", "bishops"].map((piece) => `count ${piece} 4 pieces=1000000000`),
  ];
  const engines = boardcover("list", "engines", "--format=json").trim().split("\n").map((line) => JSON.parse(line).name);
  const pairs = problems.flatMap((problem) => engines.map((engine) => [problem, engine]));
  pairs.push(["count kings 11 pieces=any", "auto"], ["count bishops 30 pieces=any", "auto"], ["count rooks 40", "auto"], ["solve queens 2000", "construct"]);
  const callOf = ([problem, engine]) => {
    const [name, piece, size, ...others] = problem.split(" ");
    const settings = [["piece", piece], ["size", size], ...others.map((setting) => setting.split(/=(.*)/, 2))];
    return { action: "answer", question: { name }, problem: { settings, files: [] }, options: [["engine", engine]] };
  };
  const byTheCommand = (problem) => {
    const words = problem.split(" ").map((word) => (word.includes("=") ? `--${word.replace("=yes", "")}` : word));
    return boardcover(...words, ...(words[0] === "solve" ? ["--format=squares"] : [])).trim();
  };
  const expected = new Map([...new Set(pairs.map(([problem]) => problem))].map((problem) => [problem, byTheCommand(problem)]));
  const answers = await (await visit(t)).evaluate(async (calls) => {
    const runner = new (await import("./runner.js")).Runner();
    const all = [];
    for (const call of calls) {
      const { errors, number, solution } = await runner.run(call);
      all.push(errors[0] ?? (call.question.name === "solve" ? solution : number));
    }
    return all;
  }, pairs.map(callOf));
  const answered = new Set();
  pairs.forEach(([problem, engine], at) => {
    if (answers[at].startsWith(`the ${engine} engine `)) return;
    assert.equal(answers[at], expected.get(problem), `${problem} by ${engine}`);
    answered.add(engine);
  });
  assert.deepEqual(engines.filter((engine) => !answered.has(engine)), []);
});
