// What is said of a file while none of its findings is chosen.

/** @param {number} index */
function documentCard(index) {
  const { kind, error, same_as: twin, composite } = documents[index];
  const callers = documents.flatMap((it, caller) => (it.maps?.includes(index) ? documentLink(caller) : []));
  const gaps = contentsOf(index).gaps.map((it) => [
    documentLink(index, `line ${it.line}`, it.line),
    " ",
    ...inline(it.what),
  ]);
  const tally = tallyInWords(ofDocument(index));
  return [
    make("h2", fileNames[index]),
    make("p.faint", `A ${kind}`, composite !== undefined && [" of ", compositeLink(composite)], "."),
    error && make("p.failure", make("b", "It could not be analysed. "), inline(error)),
    !error && make("p", tally.length ? ["It has", ...tally, "."] : "No finding lies in it."),
    twin !== undefined && make("p", "It is identical to ", documentLink(twin), "."),
    listing("Its maps", mapLinks(index)),
    listing("Called by", callers),
    listing("Not understood", gaps),
  ];
}

/** @param {number} index */
function mapLinks(index) {
  const { maps = [] } = documents[documents[index].same_as ?? index];
  return maps.map((map) => [documentLink(map), ...tallyInWords(ofDocument(map))]);
}

/** @param {State} state */
function noFinding({ rule, severity, composite, folder = "", file = "" }) {
  const isAsked = (/** @type {Entry} */ it, /** @type {number} */ index) =>
    (!composite || compositeNames[it.composite ?? -1] === composite) &&
    [folder, file].every((it) => paths[index].includes(it));
  const asked = documents.filter(isAsked);
  const hidden = asked
    .flatMap((it) => it.hidden ?? [])
    .filter((it) => (!rule || it.rule === rule) && (!severity || it.severity === severity));
  return [
    make("p", findings.length ? "No finding matches." : "There is nothing to report."),
    hidden.length > 0 &&
      make("p", inline(`\`--min-severity note\` would show ${counted(hidden.length, "more finding")}.`)),
    failures(asked),
  ];
}

/** @param {Entry[]} entries */
function failures(entries) {
  const item = (/** @type {Entry} */ it) => [documentLink(documents.indexOf(it)), " ", ...inline(it.error ?? "")];
  return listing("Could not be analysed", entries.filter((it) => it.error).map(item));
}
