// The view of the rules that ran, with the manual of the chosen one.

function rulesView() {
  const ids = Object.keys(audit.rules);
  return (/** @type {State} */ state) => {
    const chosen = ids.find((it) => it === state.rule) ?? ids.find((it) => it === findings[0]?.rules[0]) ?? ids[0];
    const ruleLink = (/** @type {string} */ rule) => {
      const element = Object.assign(link({ ...state, rule }, rule), { id: `rule-${ids.indexOf(rule)}` });
      if (rule === chosen) element.setAttribute("aria-current", "true");
      return element;
    };
    /** @type {Column<string>[]} */
    const columns = [
      { title: "Rule", value: (it) => it, cell: ruleLink },
      { title: "Pack", value: (it) => audit.rules[it].pack },
      ...tallyColumns(ofRule),
    ];
    fill(byId("rule-list"), sortableTable(`${counted(ids.length, "rule")} ran.`, columns, ids, state));
    reveal(byId("rule-list"), byId("rule-list").querySelector("[aria-current]"));
    if (!chosen) return;
    const tally = tallyInWords(ofRule(chosen));
    const found = tally.length ? link({ view: "findings", rule: chosen }, "It found", tally) : "It found nothing.";
    fill(byId("manual"), make("h2", chosen), blocks(audit.rules[chosen].manual), make("p", found)).scrollTo(0, 0);
  };
}
