// Tables, and their order in the address.

/**
 * @template Row
 * @typedef {{title: string, value: (row: Row) => string | number, cell?: (row: Row) => Child | Child[]}} Column
 */

/**
 * @template Row
 * @param {string} caption
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
function table(caption, columns, rows) {
  const kinds = columns.map((it) => (rows.length && typeof it.value(rows[0]) === "number" ? ".number" : ""));
  const cell = (/** @type {Row} */ row, /** @type {number} */ index) => {
    const { value, cell } = columns[index];
    return make(`td${kinds[index]}${value(row) ? "" : ".faint"}`, cell ? cell(row) : String(value(row)));
  };
  const line = (/** @type {Row} */ row) => make("tr", ...columns.map((_, index) => cell(row, index)));
  const head = make("tr", ...columns.map((it, index) => make(`th${kinds[index]}`, it.title)));
  return make("table", make("caption", caption), make("thead", head), make("tbody", rows.map(line)));
}

/**
 * The address names the column as `sort`. Numbers start with the greatest, and a minus turns the order round.
 * @template Row
 * @param {string} caption
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {State} state
 */
function sortableTable(caption, columns, rows, state) {
  const sort = state.sort ?? "";
  const [by, sign] = [
    columns.find((it) => it.title === sort.replace(/^-/, "")) ?? columns[0],
    sort[0] === "-" ? -1 : 1,
  ];
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const sorted = rows.toSorted((one, other) => {
    const [first, second] = [by.value(one), by.value(other)];
    return sign * (typeof first === "number" ? Number(second) - first : compare(first, String(second)));
  });
  const element = table(caption, columns, sorted);
  element.querySelectorAll("th").forEach((heading, index) => {
    const { title } = columns[index];
    const isReversed = columns[index] === by && sign > 0;
    const button = Object.assign(make("button.plain", title), { id: `sort-${state.view}-${index}` });
    button.addEventListener("click", () => address.change({ sort: isReversed ? `-${title}` : title }));
    if (columns[index] === by) heading.ariaSort = heading.matches(".number") === sign > 0 ? "descending" : "ascending";
    fill(heading, button);
  });
  return element;
}

/**
 * Whether a text has each word of a search.
 * @param {string} search
 */
function matcher(search = "") {
  const words = search.toLowerCase().split(/\s+/);
  return (/** @type {string} */ lowerCase) => words.every((word) => lowerCase.includes(word));
}
