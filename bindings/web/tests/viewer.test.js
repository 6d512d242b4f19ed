// The file that `explain --html` writes: its controls, its names and its layout. `story.test.js` checks what it tells.

import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, PROJECTOR, assertNoOverflow, newPage } from "./browser.js";
import { view, walk } from "./viewer.js";

/** Whether the matrix is cut off, and whether the page says that it scrolls. */
const scrolling = (page) => page.evaluate(() => {
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = document.getElementById("table");
  return [scrollWidth > clientWidth || scrollHeight > clientHeight, getComputedStyle(document.getElementById("scrolls")).visibility === "visible"];
});

/** Whether all of some elements lie within the window. */
const areInView = (page, selector) => page.locator(selector).evaluateAll((all) => all.every((element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return left >= 0 && top >= -1 && right <= innerWidth && bottom <= innerHeight + 1;
}));

test("a square that is dominated can still be available", async (t) => {
  const page = await view(await newPage(t), "queens 5 --rule dominating --engine backtrack", "#step=2");
  assert.equal(await page.locator("#layer [data-place='0,1']:is(.available, .attacked, .counter)").count(), 3);
  assert.match(await page.textContent("#tally"), /has 1; wanted: 3 pieces/);
});

test("an item with bounds shows what it has, and may take no more", async (t) => {
  const steps = await walk(await view(await newPage(t), "--cover shifts.dlx"));
  assert.deepEqual(steps[2].met, ["early", "late"]);
  const skip = steps.findIndex((step) => step.story.startsWith("Take no more for late."));
  assert.ok(steps.slice(0, skip).some((step) => /Branch on late.* needs no more.*, or take no more\.$/.test(step.story)));
});

test("colours are whole, and are never shown as counts", async (t) => {
  const page = await view(await newPage(t), "--cover vans.dlx");
  assert.deepEqual((await page.locator("tbody b").allTextContents()).filter(Boolean), ["north", "northeast", "north"]);
  await view(page, "queens 4 --rule peaceable", "#step=3");
  assert.deepEqual([...new Set(await page.locator("thead b").allTextContents())].sort(), ["B", "W"]);
  assert.match(await page.textContent("#tally"), /has 1 ♕ and 1 ♛/);
  assert.match(await page.textContent("#story"), /Its colours: row 3:B, column c:B/);
});

test("names stay text, and labels keep what tells them apart", async (t) => {
  const page = await newPage(t);
  for (const engine of ["dlx", "sat"]) {
    await view(page, `--cover markup.dlx --engine ${engine}`);
    assert.equal(await page.locator("img").count(), 0);
  }
  await view(page, "--cover markup.dlx");
  assert.match(await page.textContent("#story"), /Branch on <\/script><img\/src=x>y{40},/);
  await view(page, "--cover long.dlx");
  assert.deepEqual(await page.locator("th[scope=col]").allTextContents(), ["the…monday…", "the…friday…"]);
});

test("regions have the names of their file, on the board too", async (t) => {
  const page = await view(await newPage(t), "kings --regions turned.txt", "#step=2");
  assert.match(await page.textContent("#story"), /Choose a4, which covers .*region C/);
  const corners = await page.locator(".region").evaluateAll((all) => all.map((label) => [label.textContent, label.getAttribute("x") < 100, label.getAttribute("y") < 100]));
  assert.deepEqual(corners, [["C", true, true], ["A", false, true], ["D", true, false], ["B", false, false]]);
});

test("a recording says when it is cut, and that of 8 queens is whole", async (t) => {
  const page = await view(await newPage(t), "queens 8 --rule dominating");
  assert.match(await page.innerText("#cut"), /hold no solution/);
  await view(page, "queens 8 --engine sat");
  assert.match(await page.innerText("#notices"), /varisat, which also learns[^]*only its first \d+ steps/);
  await view(page, "queens 8 --engine backtrack");
  await page.keyboard.press("End");
  assert.match(await page.textContent("#story"), /The search is over, with 92 solutions/);
  assert.ok(await page.isHidden("#cut"));
});

test("the keys work wherever the focus is, and the focus and the step are kept", async (t) => {
  const page = await view(await newPage(t), "queens 4");
  await page.focus("#last");
  await page.keyboard.press("Enter");
  assert.deepEqual(await page.evaluate(() => [document.activeElement.id, document.activeElement.ariaDisabled]), ["last", "true"]);
  await page.click("tbody tr");
  for (const key of ["Home", "s", "ArrowLeft"]) await page.keyboard.press(key);
  await page.waitForFunction(() => location.hash === "#step=4");
  await page.reload();
  assert.equal(await page.locator("#layer .piece").count(), 3);
  await view(page, "queens 4", "#step=999");
  assert.equal(await page.getAttribute("#last", "aria-disabled"), "true");
});

test("the whole matrix of 8 queens fits a projector, and that of 4 a phone, under the buttons and the sentence", async (t) => {
  for (const [size, problem] of [[PROJECTOR, "queens 8"], [PHONE, "queens 4"]]) {
    const page = await newPage(t, size);
    for (const engine of ["dlx", "backtrack"]) {
      await view(page, `${problem} --engine ${engine}`);
      await page.evaluate(() => document.getElementById("table").scrollIntoView({ block: "nearest" }));
      for (let step = 0; step < 6; step += 1) {
        assert.deepEqual(await scrolling(page), [false, false], `${problem} by ${engine}, step ${step + 1}`);
        assert.ok(await areInView(page, "table, nav, #story"));
        await page.keyboard.press("ArrowRight");
      }
      assert.ok(await page.locator("table").evaluate((table) => parseFloat(getComputedStyle(table).fontSize) >= 14));
    }
  }
});

test("a larger matrix says that it scrolls, and follows the search", async (t) => {
  for (const [size, problem] of [[PROJECTOR, "queens 12"], [PHONE, "bishops 7 --pieces max"], [PHONE, "queens 5 --engine sat"]]) {
    const page = await view(await newPage(t, size), problem);
    assert.deepEqual(await scrolling(page), [true, true], problem);
    assert.ok((await walk(page, 20)).every((step) => step.isFollowed), problem);
  }
});

test("nothing overflows, in any family and at either size", async (t) => {
  const page = await newPage(t);
  const problems = ["queens 8", "queens 4 --engine sat", "kings --regions named.txt", "pentominoes 6x10", "--sudoku sudoku.txt", "--graph ring.col", "--cover markup.dlx"];
  for (const problem of problems) {
    await view(page, problem, "#step=3");
    for (const size of [PHONE, PROJECTOR]) {
      await page.setViewportSize(size);
      await assertNoOverflow(page, "h1, #notices, nav, #story, section, footer", `${problem} at ${size.width}`);
    }
    assert.ok(await areInView(page, "section"), problem);
  }
});
