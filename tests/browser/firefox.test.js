import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { launchFirefox } from "./browsers.js";
import { faultyEstate, run, scratch } from "./common.js";

test("in Firefox it goes from the overview to a finding, the estate, and back", async (context) => {
  const [browser, file, errors] = [await launchFirefox(), join(scratch, "report.html"), []];
  context.after(() => browser.close());
  writeFileSync(file, run("check", faultyEstate(), "--format", "html"));
  const page = await browser.newPage();
  const text = async (selector) =>
    (await page.waitForSelector(selector, { visible: true })).evaluate((it) => it.textContent);
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(pathToFileURL(file).href);
  await page.locator(".worst ::-p-text(map-impossible-read)").click();
  assert.match(await text("#source mark"), /acount/);
  await page.locator("#detail a[href*=composite]").click();
  assert.equal(await text("#calls-pane .selected .name"), "OrderProcess");
  await page.evaluate(() => history.back());
  assert.match(await text("#source mark"), /acount/);
  assert.deepEqual(errors, []);
});
