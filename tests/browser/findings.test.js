import assert from "node:assert/strict";
import { test } from "node:test";

import { faultyEstate, json, project, read } from "./common.js";
import { click, isInView, report, selectedBox, selectedLine, settled, texts } from "./page.js";

const control = (name) => `#filters [name=${name}]`;
const chosen = (page) => page.textContent("#list [aria-current]");
const scrolled = (page, selector) => page.$eval(selector, (it) => it.scrollTop);
// Identical copies would be shown once.
const copy = (_, index) => [`f${index % 2}/${index}/p.bpel`, `${read("corpus/freight-costing.bpel")}<!-- ${index} -->`];
const crowd = project(Object.fromEntries(Array.from({ length: 60 }, copy)));

test("the address holds the view, the filters and the finding, and Back goes through them", async (context) => {
  const page = await report(context, ["corpus"], { hash: "" });
  await click(page, "#to-findings");
  const [all, first] = [await page.textContent("#count"), await chosen(page)];
  await page.selectOption(control("severity"), "warning");
  const warnings = await page.textContent("#count");
  await page.locator(control("search")).pressSequentially("freight");
  await click(page, "#list li:nth-child(2) a");
  const [some, second] = [await page.textContent("#count"), await chosen(page)];
  assert.equal(new Set([all, warnings, some]).size, 3);

  await page.reload();
  assert.deepEqual([await page.textContent("#count"), await chosen(page)], [some, second]);
  assert.equal(await page.inputValue(control("search")), "freight");
  const back = async () => {
    await page.goBack();
    await settled(page);
    return [await page.textContent("#count"), await page.inputValue(control("severity"))];
  };
  assert.deepEqual(
    [await back(), await back(), await back()],
    [
      [some, "warning"],
      [warnings, "warning"],
      [all, ""],
    ],
  );
  assert.equal(await chosen(page), first);
  await page.goBack();
  await page.waitForSelector("#overview");
});

test("an address that names nothing is no error, and says so", async (context) => {
  const page = await report(context, ["corpus"], { hash: "#view=findings&finding=gone&at=x&rule=constructor" });
  assert.match(await page.textContent("#detail"), /not in this report/);
});

test("folders and composites filter", async (context) => {
  const page = await report(context, [faultyEstate()]);
  await page.selectOption(control("composite"), "StockService");
  assert.deepEqual(await texts(page, "#list b"), ["error missing-wire"]);
  await click(page, "text=Clear");
  await page.fill(control("folder"), "OrderProcess/SOA/Transformations");
  assert.deepEqual(await texts(page, "#list b"), ["warning map-impossible-read"]);
  await page.fill(control("folder"), "Order");
  assert.equal(await page.textContent("#detail p"), "No finding matches.");
});

test("rows differ, each is found by its place, and End and Show more reach the last", async (context) => {
  const page = await report(context, [crowd]);
  const count = json("check", crowd).files.flatMap((it) => it.findings).length;
  assert.ok(count > 100 && (await page.locator("#list li").count()) === 100);
  while (await page.isVisible("#more")) await page.press("#more", "Enter");
  assert.equal(await page.locator("#list a:focus").count(), 1);
  const all = await texts(page, "#list a");
  assert.equal(new Set(all).size, count);

  await page.goto(page.url().replace(/#.*/, "#view=findings&order=place"));
  await page.press("#list [aria-current]", "End");
  assert.equal(await page.locator("#list li:last-child a[aria-current]:focus").count(), 1);
  assert.ok((await page.locator("#list li").count()) === count && (await isInView(page, "#list a:focus")));
  const place = await page.textContent("#list [aria-current] .place");
  await page.fill(control("search"), place);
  const found = await texts(page, "#list .place");
  assert.ok(found.includes(place) && found.every((it) => it.includes(place.split(":")[0])), String(found));
});

test("a new filter and a new finding start at the top", async (context) => {
  const page = await report(context, [crowd], { viewport: { width: 1280, height: 400 } });
  for (const pane of ["#list-scroller", "#detail"]) await page.$eval(pane, (it) => it.scrollTo(0, 200));
  assert.ok((await scrolled(page, "#list-scroller")) > 0 && (await scrolled(page, "#detail")) > 0);
  await page.fill(control("folder"), "f1");
  assert.deepEqual([await scrolled(page, "#list-scroller"), await scrolled(page, "#detail")], [0, 0]);
  await page.$eval("#detail", (it) => it.scrollTo(0, 200));
  await page.press("#list [aria-current]", "ArrowDown");
  assert.equal(await scrolled(page, "#detail"), 0);
});

test("a slash goes to Search, but not from a box", async (context) => {
  const page = await report(context, ["corpus"], { hash: "" });
  await page.keyboard.press("/");
  await page.keyboard.type("freight");
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await page.locator("#list li:nth-child(2) a[aria-current]:focus").count(), 1);
  await page.locator(control("file")).pressSequentially("corpus/fr");
  assert.deepEqual(
    [await page.inputValue(control("file")), await page.inputValue(control("search"))],
    ["corpus/fr", "freight"],
  );
});

test("the fix is in view, backticks are code, and numbers stay whole", async (context) => {
  const page = await report(context, ["corpus", "--confirm"]);
  for (let count = await page.locator("#list li").count(); count > 0; count--) {
    assert.ok(await isInView(page, "#detail .fix"));
    assert.doesNotMatch(await page.textContent("#findings"), /`/);
    await page.press("#list [aria-current]", "ArrowDown");
  }
  await page.$eval("#list-pane", (it) => it.style.setProperty("--share", "8%"));
  const heights = await page.$$eval("#list .numbers", (all) => all.map((it) => it.getBoundingClientRect().height));
  assert.ok(heights.length > 5 && heights.every((it) => it < 25));
  assert.equal(await page.$eval("#source .line", (it) => getComputedStyle(it, "::before").whiteSpace), "nowrap");
});

test("a confirming run is stepped through, and a search of all states is a sentence", async (context) => {
  const page = await report(context, ["corpus", "--confirm"], {
    hash: "#view=findings&rule=read-write-race&order=place",
  });
  const findings = json("check", "corpus", "--confirm").files.flatMap((it) => it.findings);
  const { trace } = findings.find((it) => it.rule === "read-write-race").confirmation;
  assert.ok(trace.length > 5);
  for (const { line, activity } of trace) {
    await page.click(".track >> text=Next");
    assert.equal(await page.getAttribute("#source .selected", "data-line"), String(line));
    assert.ok((await selectedBox(page)).includes(activity ?? ""), activity);
  }
  await page.click(".track >> text=Previous");
  await page.reload();
  assert.equal(await page.locator(`.track li:nth-child(${trace.length - 1})[aria-current]`).count(), 1);
  await page.selectOption(control("rule"), "unreachable-activity");
  assert.equal(await page.textContent("#detail .outcome"), "Confirmed by a search of all states.");
  assert.equal(await page.locator("#detail :is(details, .track)").count(), 0);
});

test("a taint path is stepped through", async (context) => {
  const page = await report(context, [
    "examples/card-leak.bpel",
    "--rules",
    "examples/card-leak.dl",
    "--select",
    "card-leak",
  ]);
  const seen = [];
  for (let count = await page.locator(".track li").count(); count > 0; count--) {
    await page.click(".track >> text=Next");
    seen.push(await selectedLine(page));
    assert.ok((await isInView(page, "#source mark")) && (await isInView(page, "#picture-pane .selected text")));
  }
  assert.ok(seen.length > 2 && /<receive/.test(seen[0]) && /<invoke/.test(seen.at(-1)), String(seen));
});
