// How many findings each rule, composite and file has. Those that --min-severity hides count too.

const SEVERITIES = ["error", "warning", "note"];

/** @typedef {number[]} Tally By severity. */

const hiddenFindings = documents.flatMap((it) => it.hidden ?? []);
const hiddenSeverities = new Set(hiddenFindings.map((it) => it.severity));

/**
 * @template Key
 * @param {(finding: Finding) => Key[]} ofShown
 * @param {(document: Entry, index: number, rule: string) => Key[]} ofHidden
 * @returns {(key: Key) => Tally}
 */
function tallies(ofShown, ofHidden) {
  /** @type {Map<Key, Tally>} */
  const all = new Map();
  const add = (/** @type {Key[]} */ keys, /** @type {string} */ severity) => {
    for (const key of keys) {
      const tally = all.get(key) ?? [0, 0, 0];
      tally[SEVERITIES.indexOf(severity)]++;
      all.set(key, tally);
    }
  };
  findings.forEach((it) => add(ofShown(it), it.severity));
  documents.forEach((it, index) => {
    documents[it.same_as ?? index].hidden?.forEach(({ rule, severity }) => add(ofHidden(it, index, rule), severity));
  });
  return (key) => all.get(key) ?? [0, 0, 0];
}

const ofRule = tallies(
  (it) => [it.rules[0]],
  (it, _, rule) => (it.same_as === undefined ? [rule] : []),
);
const ofComposite = tallies(compositesOf, (it) => (it.composite === undefined ? [] : [it.composite]));
const ofDocument = tallies(
  (it) => [...new Set([...it.owners, it.place.document])],
  (_, index) => [index],
);

/**
 * @param {Tally} one
 * @param {Tally} other
 */
function worstFirst(one, other) {
  return other[0] - one[0] || other[1] - one[1] || other[2] - one[2];
}

/** @param {Tally} tally */
function tallyInWords(tally) {
  const words = (/** @type {string} */ severity, /** @type {number} */ index) => {
    const noun = hiddenSeverities.has(severity) ? `hidden ${severity}` : severity;
    return tally[index] ? [" ", make(`span.tag.${severity}`, counted(tally[index], noun))] : [];
  };
  return SEVERITIES.flatMap(words);
}

/**
 * @template Row
 * @param {(row: Row) => Tally} tallyOf
 * @returns {Column<Row>[]}
 */
function tallyColumns(tallyOf) {
  return ["Errors", "Warnings", "Notes"].map((title, index) => ({
    title: hiddenSeverities.has(SEVERITIES[index]) ? `${title} (hidden)` : title,
    value: (row) => tallyOf(row)[index],
  }));
}
