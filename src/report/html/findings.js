// The filters, the list of findings, and the one that is chosen.

/** @typedef {{file: AuditedFile, finding: Finding, words: string, values: Record<string, ?string>}} Item */

/** The list grows by this many, so that a large estate opens at once. */
const PAGE_SIZE = 200;

const panes = new Panes();
const list = byId("findings");
const field = (/** @type {string} */ id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));

/** @type {Item[]} */
const items = audit.files.flatMap((file) =>
  file.findings.map((finding) => {
    const { rule, also, severity, message, activity, variable, path } = finding;
    const words = [file.path, path, rule, also, message, activity, variable].join(" ").toLowerCase();
    return { file, finding, words, values: { severity, rule, property: audit.rules[rule].property, file: file.path } };
  }),
);
/** @type {Record<string, string[]>} */
const choices = {
  severity: SEVERITIES,
  property: Object.keys(audit.files[0]?.properties ?? {}),
  rule: Object.keys(audit.rules),
  file: audit.files.map((file) => file.path),
};
let matching = items;
let current = 0;

function applyFilters() {
  const terms = field("search").value.toLowerCase().split(/\s+/);
  const set = Object.keys(choices)
    .map((id) => [id, field(id).value])
    .filter(([, value]) => value);
  matching = items.filter(
    (it) => terms.every((term) => it.words.includes(term)) && set.every(([id, value]) => it.values[id] === value),
  );
  byId("count").textContent = `${matching.length} of ${items.length} findings`;
  list.replaceChildren();
  showMore();
  const named = audit.files.find((file) => file.path === field("file").value && !file.error);
  byId("source-pane").hidden = byId("graph-pane").hidden = matching.length === 0 && !named;
  if (named && matching.length === 0) {
    panes.open(named);
    panes.selectBox(0);
  }
  byId("detail").replaceChildren(items.length ? "No finding matches." : "There is nothing to report.");
  choose(0);
}

function showMore() {
  const shown = list.children.length;
  matching.slice(shown, shown + PAGE_SIZE).forEach(({ file, finding }, offset) => {
    const copies = file.copies ? `, in ${file.copies + 1} identical processes` : "";
    const place = make("div", "faint", `${(finding.path ?? file.path).split(/[/\\]/).pop()}:${finding.line}${copies}`);
    const button = make("button", "", heading(finding), make("div", "", finding.message), place);
    button.tabIndex = -1;
    button.addEventListener("click", () => choose(shown + offset));
    list.append(make("li", "", button));
  });
  byId("more").hidden = list.children.length === matching.length;
}

/** @param {Finding} finding */
function heading({ severity, rule, also }) {
  return make("b", "", make("span", severity, severity), ` ${[rule, ...(also ?? [])].join(", ")}`);
}

/** @param {number} index */
function choose(index) {
  if (!matching[index]) return null;
  if (index >= list.children.length) showMore();
  for (const [at, isCurrent] of [
    [current, 0],
    [index, 1],
  ]) {
    // Only the chosen one is a stop for the Tab key.
    const button = list.children[at]?.querySelector("button");
    if (button) Object.assign(button, { tabIndex: isCurrent - 1, ariaCurrent: String(Boolean(isCurrent)) });
  }
  current = index;
  showDetail(matching[index]);
  return list.children[index].querySelector("button");
}

/** @param {Item} item */
function showDetail({ file, finding }) {
  const run = panes.open(file).runs[file.findings.indexOf(finding)];
  const go = (/** @type {Remark} */ { path, line }) => panes.selectLine(path ?? "", line);
  const where = (/** @type {Remark} */ it) => jump(it.path ? `${it.path}:${it.line}` : `line ${it.line}`, () => go(it));
  const entry = (/** @type {Remark} */ it) => make("li", "", where(it), `: ${it.message}`);
  byId("detail").replaceChildren(
    make("h2", "", heading(finding), `: ${finding.message}`),
    make("p", "faint", where(finding), `. ${audit.rules[finding.rule].summary}`),
    withChildren(make("ul", ""), finding.related.map(entry)),
    finding.help ? make("p", "", `Fix: ${finding.help}`) : "",
    run
      ? make("details", "", make("summary", "", run.outcome), withChildren(make("ol", ""), run.steps.map(entry)))
      : "",
  );
  go(finding);
}

function clearFilters() {
  ["search", ...Object.keys(choices)].forEach((id) => (field(id).value = ""));
}

for (const [id, values] of Object.entries(choices)) {
  withChildren(byId(id), [new Option("all", ""), ...values.map((value) => new Option(value, value))]);
}
byId("filters").addEventListener("input", applyFilters);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("reset", () => {
  clearFilters();
  applyFilters();
});
byId("more").addEventListener("click", showMore);
onArrows(list, (step) => choose(current + step)?.focus());
onArrows(byId("search"), () => choose(current)?.focus());
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
  }
});
showSummary((filter, value) => {
  clearFilters();
  field(filter).value = value;
  applyFilters();
  byId("filters").scrollIntoView();
  choose(0)?.focus();
});
applyFilters();
