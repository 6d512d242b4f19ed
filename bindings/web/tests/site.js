// Serves the page that `cargo site` builds, and uses it as a visitor would.

import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { after } from "node:test";
import { boardcover, newPage, nextDownload, root, scratch } from "./browser.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** The names of the files that have been asked for. A test may make the server wait before it sends one, or refuse it by throwing. */
export const server = { requests: [], before: async (_name) => {} };

const listener = createServer(async ({ url }, response) => {
  const name = url.endsWith("/") ? "index.html" : basename(url);
  server.requests.push(name);
  try {
    await server.before(name);
    const bytes = await readFile(join(root, "target/site", name));
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream", "cache-control": "no-store" }).end(bytes);
  } catch {
    response.writeHead(404).end();
  }
}).listen(0, "127.0.0.1");
await once(listener, "listening");
after(() => listener.close());
export const home = `http://127.0.0.1:${listener.address().port}/any/folder/`;

export const shows = (page, id, text) => page.locator(`#${id}`).filter({ hasText: text }).waitFor({ state: "attached" });
export const square = (page, name) => page.locator(`#board :is([aria-label="${name}"], [aria-label^="${name},"])`);
/** The squares whose descriptions have a word. */
export const marked = (page, word) => page.locator(`#board [aria-label*="${word}"]`).evaluateAll((all) => all.map((cell) => cell.ariaLabel.split(",")[0]));
export const address = (page) => page.evaluate(() => location.hash);

export async function visit(t, hash = "", viewport = undefined) {
  const page = await newPage(t, viewport);
  await page.goto(home + hash);
  await page.locator("#subject:not(:text('Loading'))").waitFor();
  return page;
}

/** Follows a link on a page that is open, and waits for some text in the element `id`. */
export async function follow(page, hash, text, id = "subject") {
  await page.evaluate((link) => new Promise((resolve) => {
    addEventListener("hashchange", resolve, { once: true });
    document.getElementById("subject").textContent = document.getElementById("fault").textContent = "";
    location.hash = link;
  }).then(() => {}), hash);
  await shows(page, id, text);
}

/** Presses a button, waits for its search to end, and gives the answer. */
export async function answer(page, button) {
  await page.evaluate(() => document.getElementById("elapsed").replaceChildren());
  await page.click(`#${button}`);
  await page.waitForFunction(() => document.getElementById("elapsed").textContent && document.getElementById("stop").ariaDisabled === "true");
  return page.textContent("#answer");
}

/** Types over a field's text, and stays in the field. */
export async function typeOver(page, id, text) {
  await page.focus(`#${id}`);
  for (const key of ["Control+a", "Backspace"]) await page.keyboard.press(key);
  await page.keyboard.type(text);
}

export async function type(page, id, text) {
  await typeOver(page, id, text);
  await page.keyboard.press("Tab");
}

export async function paste(page, sort, text) {
  await page.evaluate(() => (document.getElementById("paste").open = true));
  await page.selectOption("#sort", sort);
  await page.fill("#text", text);
  await page.click("#read");
}

const BUTTONS = {
  "problem.cnf": "dimacs", "problem.dlx": "cover", "board.svg": "picture", "board.txt": "file", "sudoku.txt": "file", "regions.txt": "regions-file",
};

/** Downloads a file into the scratch folder, and gives its text. */
export async function saved(page, file) {
  const [text] = await Promise.all([nextDownload(page, file), page.click(`#${BUTTONS[file]}`)]);
  writeFileSync(join(scratch, file), text);
  return text;
}

/** Runs the command line that the page shows, with some more words. */
export const asShown = async (page, ...more) => boardcover(...(await page.textContent("#command")).split(" ").slice(1), ...more);
