import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { root, run, scratch } from "./common.js";

const executablePath = execSync("command -v chromium || command -v chromium-browser", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid() !== 0 });
after(() => browser.close());

/** Opens an output offline, and fails the test on any script error, dialog or further request. */
async function open(context, name, text, options = {}) {
  const [page, troubles] = [await browser.newPage({ offline: true, ...options }), []];
  writeFileSync(join(scratch, name), text);
  const url = pathToFileURL(join(scratch, name)).href;
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("dialog", (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() !== url && troubles.push(request.url()));
  context.after(() => page.close().then(() => assert.deepEqual(troubles, [])));
  await page.goto(url);
  return page;
}

const report = (context, words, options) =>
  open(context, "report.html", run("check", "--format", "html", ...words), options);
const selected = (page, pane) => page.locator(`#${pane} .selected`).textContent();

test("the summary counts what JSON lists, and its rows filter", async (context) => {
  const findings = JSON.parse(run("check", "corpus", "--format", "json")).files.flatMap((file) => file.findings);
  const page = await report(context, ["corpus"]);
  assert.equal(await page.locator("#findings li").count(), findings.length);
  await page.click("#by-rule >> text=read-write-race");
  assert.equal(
    await page.locator("#findings li").count(),
    findings.filter((it) => it.rule === "read-write-race").length,
  );
  await page.click("text=Clear");
  await page.fill("#search", "CREATEACCOUNT cycle");
  assert.equal(await page.textContent("#count"), `1 of ${findings.length} findings`);
  await page.selectOption("#severity", "warning");
  assert.equal(await page.textContent("#detail"), "No finding matches.");
});

test("a click in the graph selects in the source, and the other way round", async (context) => {
  const page = await report(context, ["corpus/employee-onboarding.bpel"]);
  assert.match(await selected(page, "graph"), /CreateAccount/);
  await page.click("#graph text >> text=PrintBadge");
  assert.match(await selected(page, "source"), /name="PrintBadge"/);
  await page.click('#source div:has-text("$hire.site")');
  assert.match(await selected(page, "graph"), /PrepareRequests/);
});

test("it works by keyboard", async (context) => {
  const page = await report(context, ["corpus"]);
  await page.keyboard.press("/");
  await page.keyboard.type("freight");
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await page.locator("#findings button").nth(1).getAttribute("aria-current"), "true");
  const line = await selected(page, "source");
  for (let stops = 0; stops < 20 && !(await page.locator("#graph:focus").count()); stops++)
    await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  assert.notEqual(await selected(page, "source"), line);
});

test("it follows a light or a dark scheme", async (context) => {
  const colours = async (colorScheme) =>
    (await report(context, ["corpus"], { colorScheme })).evaluate(() => [
      getComputedStyle(document.body).backgroundColor,
      getComputedStyle(document.querySelector(".paper")).fill,
    ]);
  assert.deepEqual(await colours("light"), Array(2).fill("rgb(255, 255, 255)"));
  assert.deepEqual(await colours("dark"), Array(2).fill("rgb(20, 24, 31)"));
});

test("a finding in a WSDL shows that file", async (context) => {
  const page = await report(context, ["rules/standard/sa00002.bpel", "--preset", "standard"]);
  assert.match(await page.textContent("#source-name"), /sa00002\.wsdl$/);
  assert.match(await selected(page, "source"), /<operation/);
});

test("markup in names and paths stays text", async (context) => {
  const name = `</script><img src=x onerror=alert(1)>"'<!--`;
  const escaped = name.replace(/[<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const path = join(scratch, "<img src=y onerror=alert(2)>.bpel");
  writeFileSync(
    path,
    readFileSync(join(root, "corpus/employee-onboarding.bpel"), "utf8").replace('"CreateAccount"', `"${escaped}"`),
  );
  cpSync(join(root, "corpus/employee-onboarding.wsdl"), join(scratch, "employee-onboarding.wsdl"));
  const page = await report(context, [path]);
  assert.ok((await page.textContent("#detail")).includes(name) && (await selected(page, "graph")).includes(name));
  assert.equal(await page.locator("img").count(), 0);
});

test("with 400 processes it draws one page of findings and one process", async (context) => {
  const folder = join(scratch, "estate");
  mkdirSync(folder);
  const text = readFileSync(join(root, "corpus/freight-costing.bpel"), "utf8");
  // Identical copies would be shown once.
  for (let copy = 0; copy < 400; copy++) writeFileSync(join(folder, `p${copy}.bpel`), `${text}<!-- ${copy} -->`);
  const page = await report(context, [folder]);
  assert.deepEqual([await page.locator("#findings li").count(), await page.locator("svg").count()], [200, 1]);
  await page.fill("#search", "p399.bpel");
  assert.match(await page.textContent("#source-name"), /p399\.bpel$/);
});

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

test("an import is shown by the lines around its finding, under their own numbers", async (context) => {
  const folder = join(scratch, "excerpt");
  mkdirSync(folder);
  const process = readFileSync(join(root, "corpus/insurance-claim.bpel"), "utf8");
  writeFileSync(join(folder, "a.bpel"), process.replace("insurance-claim.wsdl", "a.wsdl"));
  const filler = "<!-- filler -->\n".repeat(20);
  const definitions = '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/">';
  writeFileSync(join(folder, "a.wsdl"), `${definitions}\n${filler}<property name="untyped"/>\n${filler}</definitions>`);
  const page = await report(context, [folder, "--select", "sa00019"]);
  assert.match(await selected(page, "source"), /untyped/);
  assert.equal(await page.locator("#source div").count(), 7);
  await page.press("#source", "ArrowDown");
  assert.equal(await page.getAttribute("#source .selected", "data-line"), "23");
});
