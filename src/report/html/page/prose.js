// Counts in words, and the little Markdown that messages and manuals have.

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
}

/**
 * What stands between backticks becomes code.
 * @param {string} text
 */
function inline(text) {
  return text.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? make("code", piece) : piece));
}

/**
 * Paragraphs, lists and fenced code.
 * @param {string} text
 */
function blocks(text) {
  const block = (/** @type {string} */ lines) => {
    const [lead, ...items] = lines.split(/^- /m);
    const list = items.map((item) => make("li", inline(item)));
    return [lead.trim() && make("p", inline(lead)), list.length > 0 && make("ul", list)];
  };
  const pieces = text.split(/^```.*\n?/m);
  return pieces.flatMap((piece, index) => (index % 2 ? make("pre", piece) : piece.split("\n\n").flatMap(block)));
}
