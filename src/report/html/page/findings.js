// The view of the findings: the filters, the list, the chosen one and its file.

/** A large process is slow to draw, so that waits until the filters have rested for this many milliseconds. */
const REST = 150;

function findingsView() {
  const [showFilters, list, panes, detail] = [offerFilters(), new FindingList(), new Panes(), byId("detail")];
  const findingCalled = new Map(findings.map((it) => [it.id, it]));
  let [filtered, described, timer] = ["", "", 0];

  return (/** @type {State} */ state) => {
    showFilters(state);
    const filters = address.of(Object.fromEntries(FILTERS.map((name) => [name, state[name]])));
    if (filters !== filtered) list.show(matchingFindings(state), state);
    const file = documentAt.get(state.file ?? "");
    const finding = findingCalled.get(state.finding ?? "") ?? (file === undefined ? list.matching[0] : undefined);
    list.mark(finding);

    const subject = finding?.id ?? filters;
    if (subject !== described || filters !== filtered) {
      const text = finding ? findingDetail(finding) : file === undefined ? noFinding(state) : documentCard(file);
      fill(detail, text).scrollTo(0, 0);
    }
    if (state.finding && !findingCalled.has(state.finding) && !detail.querySelector(".gone")) {
      detail.prepend(make("p.failure.gone", "The finding that the address names is not in this report."));
    }
    const stop = finding && stopsOf(finding)[Number(state.at)];
    const button = stop && detail.querySelector(`[data-at="${Number(state.at)}"]`);
    markCurrent(detail, button?.parentElement);
    reveal(detail, button);

    const showFile = () => {
      byId("panes").removeAttribute("aria-busy");
      if (finding) panes.show((stop ?? finding).place, finding);
      else if (file === undefined) byId("panes").hidden = true;
      else panes.showLine(file, Number(state.line ?? 0));
    };
    clearTimeout(timer);
    if (filters !== filtered && byId("filters").contains(document.activeElement)) {
      byId("panes").setAttribute("aria-busy", "true");
      timer = setTimeout(() => byId("findings").hidden || showFile(), REST);
    } else {
      showFile();
    }
    [filtered, described] = [filters, subject];
  };
}
