import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";

import { faultyEstate } from "./common.js";
import { report, settled } from "./page.js";

const words = [faultyEstate(), "corpus/freight-costing.bpel", "--confirm", "--min-severity", "note"];
const views = [
  "overview",
  "findings&rule=read-write-race&at=3",
  "findings&rule=contract-mismatch&at=2",
  "findings&rule=map-impossible-read",
  "estate",
  "estate&composite=OrderProcess",
  "inventory",
  "rules",
];

for (const [colorScheme, width, height, paper] of [
  ["light", 1280, 800, "rgb(255, 255, 255)"],
  ["dark", 390, 700, "rgb(20, 24, 31)"],
]) {
  test(`axe finds nothing serious, and nothing sticks out, in ${colorScheme} at ${width}x${height}`, async (context) => {
    const page = await report(context, words, { colorScheme, viewport: { width, height } });
    await page.addScriptTag({ path: createRequire(import.meta.url).resolve("axe-core") });
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), paper);
    for (const view of views) {
      await page.evaluate((view) => (location.hash = `view=${view}`), view);
      await settled(page);
      const { violations, passes } = await page.evaluate(() => globalThis.axe.run());
      const serious = violations.filter((it) => ["serious", "critical"].includes(it.impact));
      assert.ok(passes.length > 10);
      assert.deepEqual(
        serious.map((it) => `${it.id}: ${it.nodes[0].target} ${it.nodes[0].failureSummary}`),
        [],
        view,
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, view);
    }
  });
}
