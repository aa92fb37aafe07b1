import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { launchChromium } from "./browsers.js";
import { run, scratch } from "./common.js";

const browser = await launchChromium();
after(() => browser.close());

/** Opens an output offline, and fails the test on any script error, dialog or further request. */
export async function open(context, name, text, { hash = "", ...options } = {}) {
  const viewport = { width: 1280, height: 800 };
  const [page, troubles] = [await browser.newPage({ offline: true, viewport, ...options }), []];
  writeFileSync(join(scratch, name), text);
  const url = pathToFileURL(join(scratch, name)).href;
  page.setDefaultTimeout(10_000);
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on("dialog", (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && troubles.push(request.url()));
  context.after(() => page.close().then(() => assert.deepEqual(troubles, [])));
  await page.goto(url + hash);
  return page;
}

const written = new Map();

/** The report of `check` with these words, at the view of the findings unless `hash` names another. */
export function report(context, words, options) {
  if (!written.has(String(words))) written.set(String(words), run("check", "--format", "html", ...words));
  return open(context, "report.html", written.get(String(words)), { hash: "#view=findings", ...options });
}

/** A link changes the address first, and the page follows in a later task. */
export async function click(page, selector) {
  await page.click(selector);
  await settled(page);
}

export const settled = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
export const selectedLine = (page) => page.textContent("#source .selected");
export const selectedBox = (page) => page.textContent("#picture-pane .selected");
export const texts = (page, selector) => page.locator(selector).allTextContents();
export const rows = (page, selector) =>
  page.$$eval(`${selector} tbody tr`, (all) => all.map((row) => [...row.cells].map((it) => it.textContent)));

/** Whether all of the element lies in the window, and in the part of its pane that is scrolled to. */
export const isInView = (page, selector) =>
  page.$eval(selector, (element) => {
    return new Promise((done) =>
      new IntersectionObserver(([it]) => done(it.intersectionRatio > 0.98)).observe(element),
    );
  });
