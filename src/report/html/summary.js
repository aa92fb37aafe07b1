// The tables of the summary. A click on a row's name filters the findings by it.

/** @param {(filter: string, value: string) => void} filterBy */
function showSummary(filterBy) {
  const [headline, ...remarks] = audit.summary.trimEnd().split("\n");
  const properties = Object.keys(audit.files[0]?.properties ?? {});
  const failures = audit.files.flatMap((file) => file.error ?? []);
  byId("headline").textContent = headline;
  byId("remarks").textContent = [...remarks.slice(properties.length), ...failures].join("\n");

  /**
   * @param {string} filter
   * @param {string[]} headings
   * @param {[string, (number | string)[]][]} rows
   */
  function fill(filter, headings, rows) {
    const cells = (/** @type {(number | string)[]} */ values) =>
      values.map((it) => make("td", it ? "" : "faint", String(it)));
    const row = (/** @type {[string, (number | string)[]]} */ [name, values]) =>
      make(
        "tr",
        "",
        make(
          "td",
          "",
          jump(name, () => filterBy(filter, name)),
        ),
        ...cells(values),
      );
    const head = make("thead", "", make("tr", "", ...headings.map((heading) => make("th", "", heading))));
    byId(`by-${filter}`).append(head, withChildren(make("tbody", ""), rows.map(row)));
  }
  const tally = (/** @type {Finding[]} */ found) =>
    SEVERITIES.map((it) => found.filter(({ severity }) => severity === it).length);
  const worstFirst = (/** @type {Finding[]} */ one, /** @type {Finding[]} */ other) =>
    tally(other)[0] - tally(one)[0] || other.length - one.length;
  const verdicts = (/** @type {string} */ name) =>
    [true, false, null].map((verdict) => audit.files.filter((file) => file.properties[name] === verdict).length);
  const findings = audit.files.flatMap((file) => file.findings);
  const rules = Object.keys(audit.rules).map((id) => ({ id, found: findings.filter(({ rule }) => rule === id) }));
  const files = audit.files.toSorted(
    (one, other) => Number(!one.error) - Number(!other.error) || worstFirst(one.findings, other.findings),
  );
  const counts = ["Errors", "Warnings", "Notes"];

  fill(
    "property",
    ["Property", "Holds", "Fails", "Not checked"],
    properties.map((name) => [name, verdicts(name)]),
  );
  rules.sort((one, other) => worstFirst(one.found, other.found));
  fill(
    "rule",
    ["Rule", ...counts],
    rules.map(({ id, found }) => [id, tally(found)]),
  );
  fill(
    "file",
    ["File", ...counts],
    files.map((file) => [file.path, file.error ? ["failed", "", ""] : tally(file.findings)]),
  );
}
