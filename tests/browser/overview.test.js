import assert from "node:assert/strict";
import { test } from "node:test";

import { json, project, read, run } from "./common.js";
import { click, isInView, report, rows, texts } from "./page.js";

const overview = { hash: "" };
const total = (table, column) => table.reduce((sum, row) => sum + Number(row[column]), 0);

test("what to look at first is all in view, in a stated order", async (context) => {
  const page = await report(context, ["corpus", "rules/maps", "rules/estate", "rules/def-use"], overview);
  for (const part of [".figures", ".worst", ".composites", ".kinds"]) assert.ok(await isInView(page, part), part);
  const composites = (await rows(page, ".composites")).map((row) => row.slice(1).map(Number));
  assert.ok(composites.length >= 10 && (await page.locator(".worst li").count()) >= 5);
  assert.deepEqual(
    composites,
    composites.toSorted((one, other) => other[0] - one[0] || other[1] - one[1] || other[2] - one[2]),
  );
  assert.equal(await page.textContent(".composites caption"), "By errors, then warnings, then notes");
  const kinds = (await rows(page, ".kinds")).map((row) => Number(row[1]) + Number(row[2]));
  assert.deepEqual(
    kinds,
    kinds.toSorted((one, other) => other - one),
  );
});

test("the worst findings and what was understood are those of the text", async (context) => {
  const [page, text] = [await report(context, ["corpus"], overview), run("check", "corpus")];
  const first = [...text.split("Look at these first:")[1].matchAll(/([^/\s]+:\d+): /g)].map((it) => it[1]);
  const shown = (await texts(page, ".worst .place")).map((it) => it.replace(/:\d+$/, ""));
  assert.ok(first.length > 2);
  assert.deepEqual(shown.slice(0, first.length), first);
  assert.ok(text.includes(await page.textContent("#headline")));
  assert.ok((await page.textContent(".figures")).includes(`${text.match(/Followed (\d+ of \d+)/)[1]}addresses`));
  await click(page, ".kinds >> text=read-write-race");
  assert.deepEqual(new Set(await texts(page, "#list b")), new Set(["warning read-write-race"]));
});

test("hidden notes are counted in every table", async (context) => {
  const { files, artifacts } = json("check", "corpus");
  const hidden = [...files, ...artifacts].reduce((sum, file) => sum + file.hidden, 0);
  const page = await report(context, ["corpus"], { hash: "#view=rules" });
  assert.ok(hidden > 0 && (await texts(page, "#rule-list th")).includes("Notes (hidden)"));
  assert.equal(total(await rows(page, "#rule-list"), 4), hidden);
  await click(page, "#to-inventory");
  assert.equal(total(await rows(page, "#shelf"), 3), hidden);
  await click(page, "#to-findings");
  await page.selectOption("#filters [name=severity]", "note");
  assert.match(await page.textContent("#detail"), new RegExp(`would show ${hidden} more findings`));
});

test("a failed file says why", async (context) => {
  const folder = project({
    "broken.bpel": "<process>\n<a></process>",
    "fine.bpel": read("corpus/freight-costing.bpel"),
  });
  const page = await report(context, [folder], overview);
  assert.match(await page.textContent(".figures"), /1 of 2files analysed1 failed/);
  await click(page, "text=see why");
  assert.match(await page.textContent("#detail"), /could not be analysed.*broken.bpel:2:\d+: malformed XML/);
  await page.fill("#filters [name=file]", "brok");
  assert.match(await page.textContent("#detail"), /malformed XML/);
});

test("each identical process is marked, though its findings are listed once", async (context) => {
  const text = read("corpus/freight-costing.bpel");
  const page = await report(context, [project({ "a/p.bpel": text, "b/p.bpel": text })], overview);
  const [one, other] = await rows(page, ".composites");
  assert.ok(one[0] !== other[0] && Number(one[2]) > 0 && one[2] === other[2]);
  await click(page, ".composites tr:nth-child(2) a");
  assert.equal(await page.locator("#list li").count(), Number(one[1]) + Number(one[2]));
  assert.match(await page.textContent("#detail"), /Also in 1 identical process/);
});

test("each rule's whole manual is in the page", async (context) => {
  const words = (text) => text.replaceAll("`", "").replace(/\s+/g, "");
  const manual = read("rules/deadlock/link-cycle.dl").match(/^\/\/!.*/gm);
  const expected = words(manual.map((it) => it.replace(/^\/\/! ?(- )?/, "")).join(""));
  const page = await report(context, ["corpus"], { hash: "#view=findings&rule=link-cycle" });
  assert.ok(manual.length > 3 && words(await page.textContent("#detail .manual")).includes(expected));
  await click(page, "#to-rules");
  await click(page, "#rule-list >> text=link-cycle");
  assert.ok(words(await page.textContent("#manual")).includes(expected));
});
