import assert from "node:assert/strict";
import { test } from "node:test";

import { json, project, read } from "./common.js";
import { click, isInView, report, selectedBox, selectedLine, texts } from "./page.js";

const size = (page, selector) => page.locator(selector).boundingBox();

test("a click in the picture selects in the source, and the other way round", async (context) => {
  const page = await report(context, ["corpus/employee-onboarding.bpel"]);
  assert.match(await selectedBox(page), /CreateAccount/);
  await page.click("#picture-pane text >> text=PrintBadge");
  assert.match(await selectedLine(page), /name="PrintBadge"/);
  await page.click('#source .line:has-text("$hire.site")');
  assert.match(await selectedBox(page), /PrepareRequests/);
  const line = await selectedLine(page);
  await page.press("#picture-pane .canvas", "ArrowDown");
  assert.notEqual(await selectedLine(page), line);
});

test("a click on a marked box shows its own finding", async (context) => {
  const page = await report(context, ["corpus/freight-costing.bpel"]);
  const marked = page.locator("#picture-pane g .finding");
  assert.ok(new Set(await marked.allTextContents()).size > 1);
  for (const text of await marked.all()) {
    await text.click();
    const rules = await text.evaluate((it) =>
      [...it.parentNode.querySelectorAll(".finding")].map((it) => it.textContent),
    );
    assert.ok(rules.includes(`! ${(await page.textContent("#detail h2 b")).split(" ")[1]}`), String(rules));
  }
});

test("a process on one line selects the same boxes as on many", async (context) => {
  const boxes = async (text) => {
    const page = await report(context, [project({ "p.bpel": text })], { hash: "#view=findings&order=place" });
    const seen = [];
    for (let count = await page.locator("#list li").count(); count > 0; count--) {
      seen.push([await selectedBox(page), (await page.textContent("#source mark")).match(/^<\w+/)[0]]);
      assert.ok(await isInView(page, "#source mark"));
      await page.press("#list [aria-current]", "ArrowDown");
    }
    return seen;
  };
  const text = read("corpus/freight-costing.bpel").replace("<process", "<!-- 🚚é --><process");
  const expected = await boxes(text);
  assert.ok(new Set(expected.map(([box]) => box)).size > 1);
  assert.deepEqual(await boxes(text.replaceAll("\n", " ")), expected);
});

test("a finding on a condition marks its own branch", async (context) => {
  const test = "bpws:getVariableData('unset') = 1";
  const bodies = {
    "http://schemas.xmlsoap.org/ws/2003/03/business-process/": `<switch><case condition="random() = 1"><empty/></case>
      <case condition="${test}"><empty/></case></switch>`,
    "http://docs.oasis-open.org/wsbpel/2.0/process/executable": `<if><condition>$unset = 1</condition><empty/>
      <elseif><condition>random() = 1</condition><empty/></elseif></if>`,
  };
  for (const [namespace, body] of Object.entries(bodies)) {
    const text = `<process name="P" xmlns="${namespace}" xmlns:bpws="${namespace}" xmlns:x="http://www.w3.org/2001/XMLSchema">
      <variables><variable name="unset" type="x:int"/></variables>${body}</process>`;
    const page = await report(context, [project({ "p.bpel": text }), "--select", "uninitialized-read"]);
    assert.match(await selectedBox(page), /^when.*unset.*! uninitialized-read$/);
    assert.deepEqual(await texts(page, "#picture-pane .error .kind"), ["when"]);
  }
});

test("panes are resized by the pointer and by keys", async (context) => {
  const page = await report(context, ["corpus"]);
  const [list, source] = [await size(page, "#list-pane"), await size(page, "#source-pane")];
  await page.hover("[aria-controls=list-pane]");
  await page.mouse.down();
  await page.mouse.move(list.width + 100, 400);
  await page.mouse.up();
  assert.ok(Math.abs((await size(page, "#list-pane")).width - list.width - 100) < 5);
  await page.press("[aria-controls=source-pane]", "ArrowDown");
  assert.ok((await size(page, "#source-pane")).height > source.height + 10);
});

test("Fit shows all of a tall picture, and zooming has limits", async (context) => {
  const page = await report(context, ["corpus/fibre-provisioning.bpel"], {
    hash: "#view=findings&file=fibre-provisioning.bpel",
  });
  const zoom = async (name, times) => {
    for (let count = 0; count < times; count++) await page.click(`#picture-pane [aria-label="${name}"]`);
    return (await size(page, "#picture-pane svg")).width;
  };
  assert.ok(!(await isInView(page, "#picture-pane svg")));
  const fitted = await zoom("Fit", 1);
  assert.ok(await isInView(page, "#picture-pane svg"));
  assert.equal(await zoom("Zoom out", 3), fitted);
  assert.equal(await zoom("Zoom in", 25), await zoom("Zoom in", 1));
});

test("an import is shown by the lines around its finding, under their own numbers", async (context) => {
  const filler = "<!-- filler -->\n".repeat(20);
  const folder = project({
    "a.bpel": read("corpus/insurance-claim.bpel").replace("insurance-claim.wsdl", "a.wsdl"),
    "a.wsdl": `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/">\n${filler}<property name="untyped"/>\n${filler}</definitions>`,
  });
  const page = await report(context, [folder, "--select", "sa00019"]);
  assert.match(await page.textContent("#source-name"), /a\.wsdl$/);
  assert.match(await selectedLine(page), /untyped/);
  assert.equal(await page.locator("#source .line").count(), 7);
  await page.press("#source", "ArrowDown");
  assert.equal(await page.getAttribute("#source .selected", "data-line"), "23");
});

test("markup in names and paths stays text in every view", async (context) => {
  const name = `</script><img src=x onerror=alert(1)>"'<!--`;
  const escaped = name.replace(/[<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const text = read("corpus/employee-onboarding.bpel").replace(/"(CreateAccount|EmployeeOnboarding)"/g, `"${escaped}"`);
  const folder = project({ "<img src=y onerror=alert(2)>&#%.bpel": text });
  const page = await report(context, [folder, "--select", "link-cycle"]);
  assert.equal(json("inventory", folder).processes[0].name, name);
  assert.ok((await page.textContent("#detail")).includes(name) && (await selectedBox(page)).includes(name));
  for (const view of ["overview", "estate", "inventory"]) {
    await click(page, `#to-${view}`);
    assert.ok((await page.textContent(`#${view}`)).includes("<img src="), view);
  }
  assert.equal(await page.locator("img").count(), 0);
});
