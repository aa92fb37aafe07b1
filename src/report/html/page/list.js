// The list of findings.

/** The list grows by this many, so that a large estate opens at once. */
const PAGE_SIZE = 100;

/** @param {Finding} finding */
function findingHeading({ severity, rules }) {
  return make("b", make(`span.tag.${severity}`, severity), ` ${rules.join(", ")}`);
}

/**
 * Its place tells it from every other finding with the same message.
 * @param {Finding} finding
 * @param {State} state
 */
function findingRow(finding, state) {
  const [composite, ...others] = compositesOf(finding).map((it) => compositeNames[it]);
  const owner = composite && ` in ${composite}${others.length ? ` and ${others.length} more` : ""}`;
  return link(
    { ...state, finding: finding.id, at: "", line: "" },
    findingHeading(finding),
    make("div.message", inline(finding.message)),
    make("div.faint", make("span.place", placeName(finding.place)), owner),
  );
}

class FindingList {
  element = byId("list");
  /** @type {Finding[]} */
  matching = [];
  /** @type {State} */
  state = {};
  current = -1;

  constructor() {
    byId("more").addEventListener("click", () => this.choose(this.element.children.length));
    onArrows(this.element, (step) => this.choose(this.current + step));
    control(byId("filters"), "search").addEventListener("keydown", (event) => {
      if (!(event instanceof KeyboardEvent) || !["ArrowDown", "Enter"].includes(event.key)) return;
      event.preventDefault();
      this.choose(this.current);
    });
  }

  /**
   * @param {Finding[]} matching
   * @param {State} state
   */
  show(matching, state) {
    [this.matching, this.state, this.current] = [matching, state, -1];
    byId("count").textContent = `${matching.length} of ${counted(findings.length, "finding")}`;
    this.element.replaceChildren();
    this.growTo(0);
    byId("list-scroller").scrollTo(0, 0);
  }

  /** @param {number} index */
  growTo(index) {
    const wanted = this.matching.slice(this.element.children.length, (Math.floor(index / PAGE_SIZE) + 1) * PAGE_SIZE);
    for (const finding of wanted) {
      this.element.append(make("li", Object.assign(findingRow(finding, this.state), { tabIndex: -1 })));
    }
    byId("more").hidden = this.element.children.length === this.matching.length;
  }

  /** @param {number} index */
  row(index) {
    return this.element.children[index]?.querySelector("a");
  }

  /** @param {Finding | undefined} finding */
  mark(finding) {
    this.row(Math.max(this.current, 0))?.setAttribute("tabindex", "-1");
    this.current = finding ? this.matching.indexOf(finding) : -1;
    this.growTo(this.current);
    // Only one row is a stop for the Tab key.
    this.row(Math.max(this.current, 0))?.setAttribute("tabindex", "0");
    markCurrent(this.element, this.row(this.current));
    reveal(byId("list-scroller"), this.row(this.current));
  }

  /** @param {number} index */
  choose(index) {
    const finding = this.matching[clamp(index, 0, this.matching.length - 1)];
    if (finding) address.change({ finding: finding.id, at: "", line: "" }, "keys");
    this.row(this.current)?.focus();
  }
}
