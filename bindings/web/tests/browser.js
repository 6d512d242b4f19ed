// What the tests share: a browser, the command, and a scratch folder. BROWSER chooses `chromium` or `firefox`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

export const root = resolve(import.meta.dirname, "../../..");
export const scratch = mkdtempSync(join(tmpdir(), "boardcover-"));
export const PROJECTOR = { width: 1280, height: 720 };
export const PHONE = { width: 375, height: 667 };

const PATIENCE = Number(process.env.PATIENCE ?? 60_000);
const downloadsPath = join(scratch, "downloads");

const installed = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();
const LAUNCHERS = {
  chromium: () => chromium.launch({
    executablePath: process.env.CHROMIUM ?? installed("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  }),
  // This channel drives an ordinary Firefox, by WebDriver BiDi. From 1.65 on, Playwright sends a command that Firefox 153 lacks.
  firefox: () => firefox.launch({ channel: "moz-firefox", downloadsPath, executablePath: process.env.FIREFOX ?? installed("firefox-esr") }),
};
const name = process.env.BROWSER ?? "chromium";
/** For the long tests whose subject is the library, and not the browser. */
export const IN_ONE_BROWSER = { skip: name !== "chromium" };

const browser = await LAUNCHERS[name]();
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** What the command prints, when it is run in the scratch folder. */
export function boardcover(...words) {
  const program = process.env.BOARDCOVER ?? join(root, "target/debug/boardcover");
  return execFileSync(program, [...words, "--quiet"], { cwd: scratch, encoding: "utf8" });
}

/** A blank page for the length of a test, which fails if a script does, or if there is an error that is not `expected`. */
export async function newPage(test, viewport = PROJECTOR, expected = /$^/) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(PATIENCE);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  test.after(async () => {
    await page.context().close();
    assert.deepEqual(errors.filter((error) => !expected.test(error)), []);
  });
  return page;
}

/** The text of the file of this name that the page downloads next. Firefox does not tell Playwright of it, so its folder is watched. */
export async function nextDownload(page, file) {
  if (name === "chromium") {
    const download = await page.waitForEvent("download");
    assert.equal(download.suggestedFilename(), file);
    return readFileSync(await download.path(), "utf8");
  }
  const path = join(downloadsPath, file);
  for (const started = Date.now(); !existsSync(path) || statSync(path).size === 0; await pause(50)) {
    assert.ok(Date.now() < started + PATIENCE, `${file} was not downloaded`);
  }
  const text = readFileSync(path, "utf8");
  rmSync(path);
  return text;
}

/** Fails if the page scrolls sideways, if text is cut off, or if one of the `parts` lies over another. */
export async function assertNoOverflow(page, parts, what) {
  const faults = await page.evaluate((selector) => {
    const found = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
    const shown = [...document.querySelectorAll(selector)].filter((part) => part.offsetHeight > 0);
    for (const part of shown) {
      const spills = part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 2;
      if (spills) found.push(`${part.id || part.tagName} is too small`);
      const box = part.getBoundingClientRect();
      const overlaps = (other) => {
        const { left, right, top, bottom } = other.getBoundingClientRect();
        return Math.min(right, box.right) - Math.max(left, box.left) > 1 && Math.min(bottom, box.bottom) - Math.max(top, box.top) > 1;
      };
      found.push(...shown.filter((other) => other !== part && overlaps(other)).map((other) => `${part.id} lies over ${other.id}`));
    }
    return found;
  }, parts);
  assert.deepEqual(faults, [], what);
}
