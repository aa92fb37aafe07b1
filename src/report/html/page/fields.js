// What a map writes, and from which fields.

/** A map can write thousands, so the table has this many around the chosen line. */
const FIELDS_SHOWN = 150;

/**
 * @param {Fields} fields
 * @param {number} line
 */
function showFields({ names, writes }, line) {
  /** @type {(field: ?number) => string[]} */
  const stepsTo = (field) => (field === null ? [] : [...stepsTo(names[field][1]), names[field][0]]);
  const named = (/** @type {number} */ field) =>
    Object.assign(make("div", stepsTo(field).slice(-2).join("/")), { title: stepsTo(field).join("/") });
  /** @type {Column<Write>[]} */
  const columns = [
    { title: "Line", value: ([line]) => line },
    { title: "Field", value: ([, field]) => names[field][0], cell: ([, field]) => named(field) },
    { title: "When", value: ([, , always]) => (always ? "always" : "maybe") },
    { title: "From", value: ([, , , from]) => from.join(), cell: ([, , , from]) => from.map(named) },
  ];
  const chosen = writes.findLastIndex((it) => it[0] <= line);
  const first = Math.max(0, chosen - (chosen % FIELDS_SHOWN));
  const rows = writes.slice(first, first + FIELDS_SHOWN);
  const turn = (/** @type {string} */ text, /** @type {number} */ index) => {
    const button = Object.assign(make("button", text), { id: `fields-${text}` });
    button.addEventListener("click", () => {
      showFields({ names, writes }, writes[index][0]);
      (byId(button.id) ?? byId("fields")).focus();
    });
    return writes[index] && writes[index][0] !== line && button;
  };
  const pane = fill(
    byId("fields"),
    table(`${first + 1} to ${first + rows.length} of ${writes.length}, as its first caller runs it`, columns, rows),
    make("p", turn("Earlier", first - 1), " ", turn("Later", first + FIELDS_SHOWN)),
  );
  const row = pane.querySelectorAll("tbody tr")[chosen - first];
  pane.scrollTo(0, 0);
  markCurrent(pane, row);
  reveal(pane, row);
}
