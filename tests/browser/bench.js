// `node tests/browser/bench.js REPORT.html` times how long a report takes to open and to filter.

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { launchChromium } from "./browsers.js";

const [file, browser] = [process.argv[2], await launchChromium()];
const spread = (times) => {
  const sorted = times.toSorted((one, other) => one - other).map(Math.round);
  return `median ${sorted[sorted.length >> 1]} ms, most ${sorted.at(-1)} ms, of ${sorted.length}`;
};

/** In the page: the time from each change of a filter to the frame with its findings, and to that with the first one's file. */
async function filter() {
  const times = [];
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  for (const control of document.querySelectorAll("#filters select, #filters [name=search]")) {
    const values = control.options ? [...control.options].map((it) => it.value) : ["e", "re", "rep", "reply", ".xsl"];
    for (const value of [...values.slice(1, 40), ""]) {
      control.focus();
      await frame();
      const start = performance.now();
      Object.assign(control, { value }).dispatchEvent(new Event("input"));
      await frame();
      const listed = performance.now() - start;
      while (document.querySelector("[aria-busy]")) await frame();
      times.push([listed, performance.now() - start]);
    }
  }
  return times;
}

const [openings, filterings] = [[], []];
for (let round = 0; round < 3; round++) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(pathToFileURL(file).href);
  openings.push(await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => done(performance.now())))));
  await page.click("#to-findings");
  await page.waitForSelector("#count");
  filterings.push(...(await page.evaluate(filter)));
  await page.close();
}
await browser.close();
console.log(`size: ${(statSync(file).size / 1e6).toFixed(1)} MB`);
console.log(`opening: ${spread(openings)}`);
console.log(`filtering: ${spread(filterings.map(([listed]) => listed))}`);
console.log(`with the source and the picture: ${spread(filterings.map(([, all]) => all))}`);
