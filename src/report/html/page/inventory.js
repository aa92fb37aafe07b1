// The view of the inventory: sortable lists of what the estate has.

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 */
function shelf(rows, columns) {
  const show = (/** @type {State} */ state) => {
    const isFound = matcher(state.search);
    const text = (/** @type {Row} */ row) => columns.map((it) => it.value(row)).join(" ");
    const found = rows.filter((row) => isFound(text(row).toLowerCase()));
    return sortableTable(`${found.length} of ${rows.length}. A heading sorts by its column.`, columns, found, state);
  };
  return { count: rows.length, show };
}

/**
 * @template {{path: string}} Row
 * @param {(row: Row) => string} value
 * @returns {Column<Row>}
 */
function ownerColumn(value) {
  const owner = (/** @type {Row} */ row) => documents[documentAt.get(fromRoot(row.path)) ?? -1]?.composite;
  const cell = (/** @type {Row} */ row) => (owner(row) === undefined ? value(row) : compositeLink(Number(owner(row))));
  return { title: "Composite", value, cell };
}

/** @type {Column<Site>} */
const placeColumn = { title: "Place", value: (it) => `${it.path}:${it.line}`, cell: siteLink };

function compositeShelf() {
  const ends = [0, 1].map(() => composites.map(() => 0));
  knownCalls().forEach(([from, to]) => [ends[0][from]++, ends[1][to]++]);
  return shelf(
    [...composites.keys()],
    [
      { title: "Composite", value: (it) => compositeNames[it], cell: compositeLink },
      ...tallyColumns(ofComposite),
      { title: "Calls", value: (it) => ends[0][it] },
      { title: "Called by", value: (it) => ends[1][it] },
      { title: "File", value: (it) => paths[composites[it].document] },
    ],
  );
}

function processShelf() {
  const { processes } = estate().inventory;
  /** @typedef {typeof processes[0]} Row */
  const file = (/** @type {Row} */ it) => documentAt.get(fromRoot(it.path)) ?? -1;
  const features = (/** @type {Row} */ it) => Object.entries(it.features).map(([name, count]) => `${count} ${name}`);
  return shelf(processes, [
    {
      title: "Process",
      value: (it) => it.name,
      cell: (it) => (file(it) < 0 ? it.name : documentLink(file(it), it.name)),
    },
    ownerColumn((/** @type {Row} */ it) => it.composite),
    ...tallyColumns((/** @type {Row} */ it) => ofDocument(file(it))),
    { title: "Activities", value: (it) => it.activities ?? 0, cell: (it) => String(it.activities ?? "failed") },
    { title: "Hard to port", value: (it) => features(it).join(", ") },
    { title: "Skeleton", value: (it) => (it.skeleton ? `group ${it.skeleton}` : "") },
  ]);
}

function shelves() {
  const { operations, resources, unresolved } = estate().inventory;
  const resourceLink = (/** @type {typeof resources[0]} */ it) =>
    link({ view: "estate", resource: resourceName(it) }, it.name);
  return {
    Composites: compositeShelf(),
    Processes: processShelf(),
    Operations: shelf(operations, [
      { title: "Operation", value: (it) => `${it.process}.${it.name}` },
      ownerColumn((/** @type {typeof operations[0]} */ it) => it.composite),
      { title: "Called by", value: (it) => it.called_by.join(", ") || (it.exposed_by.length ? "" : "nothing here") },
      { title: "Exposed by", value: (it) => it.exposed_by.join(", ") },
      placeColumn,
    ]),
    Resources: shelf(resources, [
      { title: "Resource", value: (it) => it.name, cell: resourceLink },
      { title: "Kind", value: (it) => it.kind },
      { title: "Access", value: (it) => it.access.join(", ") },
      { title: "Used by", value: (it) => it.used_by.join(", ") },
    ]),
    Unresolved: shelf(unresolved, [
      { title: "Reference", value: (it) => `${it.project}/${it.name}` },
      { title: "Address", value: (it) => it.address },
      { title: "Reason", value: (it) => it.reason, cell: (it) => inline(it.reason) },
      placeColumn,
    ]),
  };
}

function inventoryView() {
  const [all, showForm] = [Object.entries(shelves()), bindForm(byId("shelves"), {})];
  const tabs = all.map(([list, { count }]) => link({ view: "inventory", list }, `${list} (${count})`));
  fill(byId("shelf-names"), tabs);
  return (/** @type {State} */ state) => {
    showForm(state);
    const index = Math.max(
      0,
      all.findIndex(([name]) => name === state.list),
    );
    markCurrent(byId("shelf-names"), tabs[index]);
    fill(byId("shelf"), all[index][1].show(state)).scrollTop = 0;
  };
}
