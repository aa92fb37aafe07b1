// What is said of the chosen finding.

/**
 * Its own place, its related ones and the steps of its run. The address holds an index into these as `at`.
 * @param {Finding} finding
 * @returns {Remark[]}
 */
function stopsOf({ label, place, related, confirmation }) {
  return [{ message: label ?? "", place }, ...related, ...(confirmation?.steps ?? [])];
}

/** @param {Finding} finding */
function findingDetail(finding) {
  const { message, help, consequence, copies, related, confirmation, rules } = finding;
  const stops = stopsOf(finding);
  const stop = (/** @type {Remark} */ it) => {
    const isOfRun = confirmation?.steps.includes(it);
    const button = make(
      "button.plain.place",
      isOfRun ? make("span.numbers", `line ${it.place.line}`) : placeName(it.place),
    );
    button.dataset.at = String(stops.indexOf(it));
    button.addEventListener("click", () => goToStop(finding, stops.indexOf(it)));
    return [button, it.message && " ", ...inline(it.step ? it.message.replace(/^\d+\. /, "") : it.message)];
  };
  const track = (/** @type {string} */ heading, /** @type {Remark[]} */ steps, /** @type {Child} */ remark = null) => {
    const [indices, list] = [steps.map((it) => stops.indexOf(it)), steps.map((it) => make("li", stop(it)))];
    const bar = make("div.stepper", make("h3", heading), stepButtons(finding, indices));
    return steps.length > 0 && make("section.track", bar, make("ol", list), remark);
  };
  const owners = compositesOf(finding).flatMap((it, index) => [index ? ", " : "In ", compositeLink(it)]);
  const outcome = confirmation?.outcome.replace(/^./, (first) => first.toUpperCase()) ?? "";
  const repeats = confirmation?.repeats_from;
  return [
    make("h2", findingHeading(finding), make("div", inline(message))),
    make("p", stop(stops[0])),
    help && make("p.fix", make("b", "Fix: "), inline(help)),
    make(
      "p.faint",
      owners,
      owners.length > 0 && ". ",
      copies > 0 && `Also in ${counted(copies, "identical process")}. `,
      consequence && `Consequence: ${consequence}.`,
    ),
    track(
      "Step by step",
      related.filter((it) => it.step),
    ),
    listing("Related places", related.filter((it) => !it.step).map(stop)),
    confirmation?.steps.length
      ? track(
          outcome,
          confirmation.steps,
          typeof repeats === "number" && make("p", `It repeats from step ${repeats + 1}.`),
        )
      : outcome && make("p.outcome", `${outcome}.`),
    excerpts([stops[0], ...related].map((it) => it.place)),
    ...rules.map((id) => make("section.manual", make("h3", `The rule ${id}`), blocks(audit.rules[id].manual))),
  ];
}

/**
 * @param {Finding} finding
 * @param {number} at
 */
function goToStop(finding, at) {
  address.change({ finding: finding.id, at: at ? String(at) : "" }, "steps");
}

/**
 * @param {Finding} finding
 * @param {number[]} indices Those of the stops to go through.
 */
function stepButtons(finding, indices) {
  return Object.entries({ Previous: -1, Next: 1 }).map(([text, step]) => {
    const button = make("button", text);
    button.addEventListener("click", () => {
      const current = indices.indexOf(Number(address.read().at));
      goToStop(finding, indices[clamp(current + step, 0, indices.length - 1)]);
    });
    return button;
  });
}

/**
 * Nothing for a finding in one file, which the source pane shows.
 * @param {Place[]} places
 */
function excerpts(places) {
  const files = [...new Set(places.map((it) => it.document))];
  const figure = (/** @type {number} */ file) =>
    make("figure", make("figcaption", fileNames[file]), excerpt(places.filter((it) => it.document === file)));
  return files.length > 1 && make("section", make("h3", "In each file"), files.map(figure));
}
