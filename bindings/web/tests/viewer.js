// Records searches with the command, opens them in the viewer, and reads off what is to be seen.

import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { boardcover, root, scratch } from "./browser.js";

const FILES = {
  "given.txt": ".....\n...Q.\n.....\n.....\n.....\n",
  "walls.txt": "..#.\n.*..\n#..R\n....\n",
  "clash.txt": "Q..\n...\n..Q\n",
  "small.txt": "1...\n..2.\n.3..\n....\n",
  "named.txt": "red red blue blue\nred red blue blue\ntan tan pink pink\ntan tan pink pink\n",
  "turned.txt": "CCAA\nCCAA\nDDBB\nDDBB\n",
  "ring.col": "p edge 5 5\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\n",
  "vans.dlx": "a b | van\na van:north\nb van:northeast\nb van:north\n",
  "markup.dlx": `</script><img/src=x>${"y".repeat(40)}\n</script><img/src=x>${"y".repeat(40)}\n`,
  "long.dlx": "the_lecture_on_monday_at_nine the_lecture_on_friday_at_nine\nthe_lecture_on_monday_at_nine\nthe_lecture_on_friday_at_nine\n",
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(scratch, name), text);
for (const name of ["sudoku.txt", "shifts.dlx"]) copyFileSync(join(root, "encodings", name), join(scratch, name));

let recordings = 0;

/** Records the search for a problem, and opens it on the page. */
export async function view(page, problem, hash = "") {
  const name = `search-${(recordings += 1)}.html`;
  boardcover("explain", ...problem.split(" "), "--html", name);
  await page.goto(`file://${scratch}/${name}${hash}`);
  return page;
}

/** Presses Forward to the end, or `most` times, and gives all that was to be seen at each step. Squares have the names that are drawn beside the board. */
export const walk = (page, most = Infinity) => page.evaluate((limit) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const titles = (selector) => all(selector).map((element) => element.title);
  const labels = all("#board svg > text:not(.region)");
  const ranks = labels.filter((label) => label.getAttribute("x") === "12");
  const files = labels.filter((label) => !ranks.includes(label));
  const name = (element) => {
    const [row, column] = element.dataset.place.split(",");
    const rank = ranks[row].textContent;
    const file = files[column].textContent;
    return rank.startsWith("r") ? rank + file : file + rank;
  };
  const squares = (selector) => [...new Set(all(`#layer :is(${selector})`).map(name))].sort();
  const bySquare = (selector, value) => Object.fromEntries(all(`#layer ${selector}`).map((element) => [name(element), value(element)]));
  const isInView = (element) => {
    const view = document.getElementById("table").getBoundingClientRect();
    const { left, right, top } = element.getBoundingClientRect();
    return view.left <= left + 1 && right <= view.right + 1 && view.top <= top + 1 && top < view.bottom;
  };

  const forward = document.getElementById("forward");
  const seen = [];
  for (let isLast = false; !isLast && seen.length < limit; forward.click()) {
    isLast = forward.ariaDisabled === "true";
    seen.push({
      story: texts("#story")[0],
      hasBoard: labels.length > 0,
      pieces: squares(".piece, .tile"),
      available: squares(".available"),
      ways: squares(".way"),
      latest: squares(".latest"),
      refuted: squares(".refuted"),
      givens: squares(".ring"),
      next: squares(".next"),
      stuck: squares(".stuck"),
      attackers: bySquare(".counter", (counter) => Number(counter.textContent)),
      values: bySquare(".piece", (piece) => piece.textContent),
      candidates: all("#layer .candidate").map((candidate) => `${name(candidate)}=${candidate.textContent}`),
      fills: bySquare(".tile", (tile) => tile.getAttribute("fill")),
      tray: texts("#tray span"),
      markedTile: titles("#tray :is(.next, .stuck)"),
      subject: texts("#subject:not([hidden])")[0],
      hasMatrix: all("table").length > 0,
      item: titles("thead th:is(.next, .stuck)"),
      isSecondary: all("thead th.next:is(.divide, .divide ~ *)").length > 0,
      met: titles("thead th.met"),
      chosenRows: titles("tbody .chosen"),
      wayRows: titles("tbody .way"),
      liveRows: titles("tbody :is(.way, .live)"),
      clause: all("dd:is(.next, .stuck)").map((box) => ({
        text: box.textContent,
        rule: box.parentElement.firstChild.textContent,
        values: [...box.children].map((literal) => literal.className),
      }))[0],
      isFollowed: all("thead th:is(.next, .stuck), dd:is(.next, .stuck)").every(isInView),
      node: all("#tree .here")[0].classList[0],
    });
  }
  return seen;
}, most);
