import assert from "node:assert/strict";
import { test } from "node:test";

import { faultyEstate, json } from "./common.js";
import { click, report, rows, selectedBox, selectedLine, texts } from "./page.js";

const folder = faultyEstate();

test("the call graph marks findings, and leads down to a composite, a process and a map", async (context) => {
  const page = await report(context, [folder], { hash: "#view=estate" });
  assert.equal(await page.locator("#calls-pane [data-from]").count(), json("graph", folder).edges.length);
  assert.deepEqual(await texts(page, "#calls-pane .error .name"), ["CreditCheck", "StockService"]);
  assert.match(await page.textContent("#calls-pane .warning:has-text('OrderProcess') .detail"), /\d warning/);
  await click(page, "#calls-pane .name >> text=OrderProcess");
  await click(page, "#subject >> text='FulfilOrder.bpel'");
  assert.ok((await texts(page, "#picture-pane .name")).includes("CheckCredit"));
  await click(page, "#detail >> text=OrderToInvoiceRequest.xsl");
  assert.ok((await rows(page, "#fields")).some((row) => row[1] === "invoiceRequest/account"));
  await click(page, "#list a");
  assert.match(await selectedLine(page), /acount/);
  assert.match(await page.textContent("#fields [aria-current]"), /invoiceRequest\/account/);
});

test("what depends on each service and resource is what the command impact lists", async (context) => {
  const page = await report(context, ["corpus/estate"], { hash: "#view=estate" });
  const { composites, resources } = json("inventory", "corpus/estate");
  const targets = [
    ...composites.map(({ name }) => ["composite", name, `service:${name}`]),
    ...resources.map(({ kind, name }) => ["resource", `${kind}:${name}`, `${kind}:${name}`]),
  ];
  let count = 0;
  for (const [control, value, target] of targets) {
    await page.selectOption(`#targets [name=${control}]`, value);
    const shown = await page.$$eval(".impact section", (sections) =>
      sections.flatMap((section) => {
        const distance = section.firstChild.textContent.match(/\d+/)?.[0] ?? 0;
        return [...section.querySelectorAll(".place")].map((it) => `${distance} ${it.textContent.split("/").pop()}`);
      }),
    );
    const { uses } = json("impact", target, "corpus/estate");
    const listed = uses.map(({ distance, path, line }) => `${distance} ${path.split("/").pop()}:${line}`);
    assert.deepEqual(shown.sort(), listed.sort(), target);
    count += listed.length;
  }
  assert.ok(count > 30);
});

test("the inventory sorts by any column, both ways, and keeps that in the address", async (context) => {
  const page = await report(context, ["corpus/estate"], { hash: "#view=inventory&list=Processes" });
  const sizes = json("inventory", "corpus/estate").processes.map((it) => it.activities);
  const shown = async () => (await rows(page, "#shelf")).map((row) => Number(row[5]));
  sizes.sort((one, other) => other - one);
  await click(page, "#shelf th >> text=Activities");
  assert.deepEqual(await shown(), sizes);
  await page.keyboard.press("Enter");
  await page.reload();
  assert.deepEqual(await shown(), sizes.toReversed());
  assert.equal(await page.textContent("#shelf [aria-sort=ascending]"), "Activities");
  await click(page, "#shelf-names >> text=Resources");
  await click(page, "#shelf >> text=TRADE_ACCOUNTS");
  assert.match(await page.textContent("#subject"), /What depends on table:TRADE_ACCOUNTS/);
});

test("a chain of calls shows each file's excerpt, and is stepped through from file to file", async (context) => {
  const page = await report(context, [folder, "--min-severity", "note"], {
    hash: "#view=findings&rule=contract-mismatch",
  });
  const files = await texts(page, "#detail figcaption");
  assert.ok(files.includes("FulfilOrder.bpel") && files.includes("CreditPipeline.pipeline"), String(files));
  assert.match(await page.textContent("#detail figure:has-text('CreditCheck.bix') mark"), /env:value/);
  await click(page, "#detail >> text=Next");
  assert.match(await selectedBox(page), /CheckCredit/);
  for (const step of (await texts(page, ".track .place")).slice(1)) {
    await page.keyboard.press("Enter");
    const [, file, line] = step.match(/(.*):(\d+):\d+/);
    assert.ok((await page.textContent("#source-name")).endsWith(file));
    assert.equal(await page.getAttribute("#source .selected", "data-line"), line);
    assert.equal(await page.textContent(".track [aria-current] .place"), step);
  }
});
