// The first view: what to look at first, and how much was understood.

/** As many as fit on a laptop's screen. */
const [WORST_FINDINGS, WORST_ROWS] = [6, 12];
/** So that one common defect does not fill the list. */
const MOST_OF_ONE_RULE = 2;

function overviewView() {
  fill(
    byId("overview"),
    make("section", make("h2", "How much was understood"), make("ul.figures", figures())),
    make("div.rankings", worstFindings(), worstComposites(), commonestRules()),
    failures(documents),
    make("section", make("h3", "About this audit"), make("p.faint", `Paths start at ${root || "./"}`)),
    make("pre.remarks", inline(audit.remarks)),
  );
  return () => {};
}

function figures() {
  const { analysed, failed, addresses, guessed, missing_imports, undefined_variables, verdicts } = audit.figures;
  const figure = (/** @type {Child} */ value, /** @type {Child} */ meaning) => make("li", make("b", value), meaning);
  const firstFailure = documents.findIndex((it) => it.error);
  const unresolved = link({ view: "inventory", list: "Unresolved" }, "addresses followed");
  const verdict = (/** @type {[string, string]} */ [property, text]) =>
    make("div", link({ view: "findings", property }, property), ` ${text}`);
  return [
    figure(`${analysed} of ${analysed + failed}`, "files analysed"),
    failed > 0 && figure(make("span.tag.error", `${failed} failed`), documentLink(firstFailure, "see why")),
    addresses.total > 0 && figure(`${addresses.found} of ${addresses.total}`, unresolved),
    figure(String(missing_imports), "imports not read"),
    figure(String(undefined_variables), "variables undefined"),
    figure(String(guessed), "places guessed at"),
    make("li.verdicts", verdicts.map(verdict)),
  ];
}

function worstFindings() {
  /** @type {Finding[]} */
  const worst = [];
  for (const finding of findings) {
    const alike = worst.filter((it) => it.rules[0] === finding.rules[0]);
    if (worst.length < WORST_FINDINGS && alike.length < MOST_OF_ONE_RULE) worst.push(finding);
  }
  const rows = worst.map((it) => make("li", findingRow(it, { view: "findings" })));
  return make(
    "section.worst",
    make("h2", "Look at these first", link({ view: "findings" }, `all ${findings.length}`)),
    make("p.faint", "Hangs, then wrong data, then faults; at most two of a rule"),
    rows.length ? make("ol.rows", rows) : make("p", "There is nothing to report."),
  );
}

function worstComposites() {
  const rows = [...composites.keys()].filter((it) => ofComposite(it).some(Boolean));
  rows.sort((one, other) => worstFirst(ofComposite(one), ofComposite(other)));
  /** @type {Column<number>} */
  const name = {
    title: "Composite",
    value: (it) => compositeNames[it],
    cell: (it) => link({ view: "findings", composite: compositeNames[it] }, compositeNames[it]),
  };
  return make(
    "section.composites",
    make("h2", "Worst composites", link({ view: "inventory", sort: "Errors" }, `all ${composites.length}`)),
    table("By errors, then warnings, then notes", [name, ...tallyColumns(ofComposite)], rows.slice(0, WORST_ROWS)),
  );
}

function commonestRules() {
  const shown = (/** @type {string} */ id) => findings.filter((it) => it.rules[0] === id).length;
  const rows = Object.keys(audit.rules).filter((it) => ofRule(it).some(Boolean));
  const counts = new Map(rows.map((id) => [id, shown(id)]));
  rows.sort(
    (one, other) => Number(counts.get(other)) - Number(counts.get(one)) || worstFirst(ofRule(one), ofRule(other)),
  );
  /** @type {Column<string>} */
  const name = { title: "Rule", value: (it) => it, cell: (rule) => link({ view: "findings", rule }, rule) };
  return make(
    "section.kinds",
    make("h2", "Commonest kinds", link({ view: "rules" }, "all rules")),
    table("By the number of findings shown", [name, ...tallyColumns(ofRule)], rows.slice(0, WORST_ROWS)),
  );
}
