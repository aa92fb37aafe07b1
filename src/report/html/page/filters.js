// Which findings the address asks for.

const FILTERS = ["search", "severity", "rule", "property", "composite", "folder", "file", "order"];

/** Each finding with all that it can be found by. */
const candidates = lazy(() =>
  findings.map((finding) => {
    const { place, owners, severity, rules, message, activity } = finding;
    const files = [...owners, place.document].map((it) => paths[it]);
    const names = compositesOf(finding).map((it) => compositeNames[it]);
    const places = [place, ...finding.related.map((it) => it.place)];
    const spots = places.map((it) => `${root}${paths[it.document]}:${it.line}:${it.column}`);
    const words = [severity, ...rules, message, message.replaceAll("`", ""), activity, ...names, ...files, ...spots];
    return { finding, files, names, words: words.join(" ").toLowerCase() };
  }),
);

/** @param {State} state */
function matchingFindings({ search, severity, rule, property, composite, folder = "", file = "", order }) {
  const [isFound, isNamed] = [matcher(search), matcher(file)];
  const within = `/${fromRoot(`${folder}/`)}`.replace(/\/+/g, "/");
  const isWanted = (/** @type {string} */ path) =>
    `/${path}`.includes(within) && (documentAt.has(file) ? path === file : isNamed(`${root}${path}`.toLowerCase()));
  const kept = candidates().filter(
    ({ finding, files, names, words }) =>
      (!severity || finding.severity === severity) &&
      (!rule || finding.rules.includes(rule)) &&
      (!property || finding.rules.some((it) => audit.rules[it].property === property)) &&
      (!composite || names.includes(composite)) &&
      files.some(isWanted) &&
      isFound(words),
  );
  const byPlace = (/** @type {Finding} */ { place }, /** @type {Finding} */ other) =>
    paths[place.document].localeCompare(paths[other.place.document]) || comparePositions(place, other.place);
  const matching = kept.map((it) => it.finding);
  return order === "place" ? matching.sort(byPlace) : matching;
}

/** Gives what makes the controls follow the address. */
function offerFilters() {
  const form = byId("filters");
  const folders = paths.flatMap((path) => [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index)));
  const choices = {
    severity: SEVERITIES,
    rule: Object.keys(audit.rules),
    property: audit.figures.verdicts.map(([name]) => name),
    composite: compositeNames.toSorted(),
  };
  Object.entries(choices).forEach(([name, values]) => offer(control(form, name), "all", values));
  for (const [id, values] of Object.entries({ folders: [...new Set(folders)], files: paths })) {
    fill(
      byId(id),
      values.toSorted().map((it) => new Option("", it)),
    );
  }
  return bindForm(form, { finding: "", at: "", line: "" });
}
