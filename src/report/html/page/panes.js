// The source of a file above its picture. What is chosen in one is selected in the other.

/** @typedef {{finding: Finding, place: Place, at: number}} Mark `at` counts the finding's places, as the address does. */

/** @param {number} index */
function marksIn(index) {
  return findings.flatMap((finding) => {
    const repeats = finding.related.flatMap(({ kind, place }, at) => (kind === "repeat" ? { place, at: at + 1 } : []));
    const own = [{ place: finding.place, at: 0 }, ...repeats].filter(({ place }) => place.document === index);
    return own.map((it) => ({ finding, ...it }));
  });
}

class Panes {
  source = new Source((position, byKey) => this.chooseLine(position, byKey));
  picture = new Picture(byId("picture-pane"), "Process", (box, byKey) => this.chooseBox(box, byKey));
  document = -1;
  /** @type {Mark[]} */
  marks = [];
  /** @type {Place[]} By box. */
  extents = [];
  /** @type {Finding | undefined} */
  finding;

  /** @param {number} index */
  open(index) {
    byId("panes").hidden = false;
    if (index === this.document) return;
    const { picture, fields } = contentsOf(index);
    [this.document, this.marks, this.extents] = [index, marksIn(documents[index].same_as ?? index), []];
    const bySeverity = this.marks.toSorted((one, other) => rankOf(other.finding) - rankOf(one.finding));
    byId("picture-pane").hidden = !picture;
    byId("fields-pane").hidden = !fields?.writes.length;
    byId("panes").classList.toggle("source-only", !picture && !fields?.writes.length);
    this.source.open(index, new Map(bySeverity.map((it) => [it.place.line, it.finding.severity])));
    if (!picture) return;
    this.picture.show(drawProcess(picture));
    this.extents = picture.shapes.map(([, , [line, column, ...end]]) => ({
      document: index,
      line,
      column,
      end: { line: end[0], column: end[1] },
    }));
  }

  /**
   * @param {Place} place
   * @param {Finding} [finding]
   */
  show(place, finding) {
    this.finding = finding;
    this.open(place.document);
    this.source.select(place);
    this.picture.select(this.boxAt(place));
    const { fields } = contentsOf(place.document);
    if (fields) showFields(fields, place.line);
  }

  /**
   * @param {number} index
   * @param {number} line
   */
  showLine(index, line) {
    this.open(index);
    const position = this.source.inText(line, 1);
    this.show({ document: index, ...position, end: position });
  }

  /**
   * The innermost box around the position, or -1.
   * @param {Position} position
   */
  boxAt(position) {
    let found = -1;
    this.extents.forEach((it, index) => {
      const isAround = comparePositions(it, position) <= 0 && comparePositions(position, it.end) < 0;
      if (isAround && (found < 0 || comparePositions(it, this.extents[found]) >= 0)) found = index;
    });
    return found;
  }

  /**
   * @param {Position} position
   * @param {boolean} byKey
   */
  chooseLine(position, byKey) {
    const marks = this.marks.filter(({ place }) => place.line === position.line);
    const inBox = marks.filter(({ place }) => this.boxAt(place) === this.boxAt(position));
    if (this.chooseFinding(inBox, byKey)) return;
    this.show({ document: this.document, ...position, end: position }, this.finding);
  }

  /**
   * @param {number} box
   * @param {boolean} byKey
   */
  chooseBox(box, byKey) {
    const marks = this.marks.filter(({ place }) => this.boxAt(place) === box);
    if (this.chooseFinding(marks, byKey)) return;
    this.source.select({ ...this.extents[box], end: this.extents[box] });
    this.picture.select(box);
  }

  /**
   * Each further click goes on to the next of them.
   * @param {Mark[]} marks
   * @param {boolean} byKey
   */
  chooseFinding(marks, byKey) {
    const next = marks[(marks.findLastIndex((it) => it.finding === this.finding) + 1) % marks.length];
    if (next) address.change({ finding: next.finding.id, at: next.at ? String(next.at) : "" }, byKey ? "keys" : "");
    return Boolean(next);
  }
}

/** @param {Finding} finding */
function rankOf(finding) {
  return SEVERITIES.indexOf(finding.severity);
}
