import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { root, run, scratch } from "./common.js";
import { open } from "./page.js";

/** Runs in the page: texts that leave their box, boxes that cross, and arrows that pass through a text. */
function overlaps() {
  const found = [];
  const boxes = [...document.querySelectorAll("g")].map((g) => ({ g, box: g.querySelector("rect").getBBox() }));
  const texts = [...document.querySelectorAll("text")].map((text) => ({ text, box: text.getBBox() }));
  const holds = (a, b) =>
    a.x <= b.x && a.y <= b.y && b.x + b.width <= a.x + a.width && b.y + b.height <= a.y + a.height;
  const meets = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  for (const { g, box } of boxes) {
    const crosses = (other) => meets(box, other.box) && !holds(box, other.box) && !holds(other.box, box);
    const isMisplaced = (it) => (it.text.parentNode === g ? !holds(box, it.box) : crosses(it));
    const isCut = !holds(document.documentElement.viewBox.baseVal, box);
    if (isCut || boxes.some(crosses) || texts.some(isMisplaced)) found.push(g.textContent);
  }
  for (const path of document.querySelectorAll("svg > path")) {
    for (let along = 0; along < path.getTotalLength(); along += 4) {
      const { x, y } = path.getPointAtLength(along);
      found.push(
        ...texts.filter(({ box }) => holds(box, { x, y, width: 0, height: 0 })).map(({ text }) => text.textContent),
      );
    }
  }
  return found;
}

// PICTURES names another folder of processes to draw.
test("nothing in a picture overlaps or is cut off", async (context) => {
  const folder = process.env.PICTURES ?? join(root, "corpus");
  const page = await open(context, "picture.svg", run("graph", "corpus/mortgage-loan.bpel"));
  for (const file of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".bpel"))) {
    const variable = readFileSync(join(folder, file), "utf8").match(/<variable name="([^"]+)"/)?.[1];
    const picture = run(
      "graph",
      join(folder, file),
      "--min-severity",
      "note",
      ...(variable ? ["--variable", variable] : []),
    );
    if (!picture && process.env.PICTURES) continue;
    writeFileSync(join(scratch, "picture.svg"), picture);
    await page.goto(pathToFileURL(join(scratch, "picture.svg")).href);
    assert.deepEqual(await page.evaluate(overlaps), [], file);
  }
});
