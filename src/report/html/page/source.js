// The text of a file: in its pane, and as excerpts.

/** A browser lays out only those blocks of lines that are in view. */
const BLOCK_LINES = 50;

/** @param {number} index */
function linesOf(index) {
  /** @type {Map<number, string>} */
  const lines = new Map();
  for (const [first, run] of Object.entries(contentsOf(index).lines)) {
    run.split("\n").forEach((text, offset) => lines.set(Number(first) + offset, text));
  }
  return lines;
}

/**
 * The text before the place, in it, and after it. Columns count characters, and a string's indices do not.
 * @param {string} text
 * @param {Place} place
 */
function split(text, { document, line, column, end }) {
  if (contentsOf(document).clipped.includes(line)) return ["", text, ""];
  const [characters, last] = [[...text], end.line > line ? Infinity : end.column - 1];
  return [characters.slice(0, column - 1), characters.slice(column - 1, last), characters.slice(last)].map((it) =>
    it.join(""),
  );
}

/**
 * @param {number} number
 * @param {(Child | Child[])[]} children
 */
function numbered(number, ...children) {
  const line = make("div.line", ...children);
  line.dataset.line = String(number);
  return line;
}

/**
 * The line of each place in one file, with the place marked.
 * @param {Place[]} places
 */
function excerpt(places) {
  const lines = linesOf(places[0].document);
  const shown = (/** @type {Place} */ place) => {
    const [before, marked, after] = split(lines.get(place.line) ?? "", place);
    const lead = before.trimStart().replace(/^.+(.{60})$/su, "…$1");
    const [middle, rest] = [marked.replace(/^(.{300}).+$/su, "$1…"), after.replace(/^(.{60}).+$/su, "$1…")];
    return numbered(place.line, lead, make("mark", middle), rest);
  };
  const distinct = new Map(places.map((it) => [`${it.line}:${it.column}`, it]));
  return make("div.code", [...distinct.values()].sort(comparePositions).map(shown));
}

/**
 * @param {Position} one
 * @param {Position} other
 */
function comparePositions(one, other) {
  return one.line - other.line || one.column - other.column;
}

class Source {
  element = byId("source");
  /** @type {Map<number, HTMLElement>} */
  lines = new Map();
  selected = 0;

  /** @param {(position: Position, byKey: boolean) => void} choose */
  constructor(choose) {
    this.element.addEventListener("click", ({ target }) => {
      const [line, caret] = [target instanceof Element && target.closest(".line"), getSelection()];
      if (!(line instanceof HTMLElement) || !caret?.isCollapsed) return;
      const before = new Range();
      before.setStart(line, 0);
      before.setEnd(line.contains(caret.focusNode) ? (caret.focusNode ?? line) : line, 0);
      if (line.contains(caret.focusNode)) before.setEnd(before.endContainer, caret.focusOffset);
      choose(this.inText(Number(line.dataset.line), [...before.toString()].length + 1), false);
    });
    onArrows(this.element, (step) => {
      const numbers = [...this.lines.keys()];
      const next = numbers[clamp(numbers.indexOf(this.selected) + step, 0, numbers.length - 1)];
      if (next) choose(this.inText(next, 1), true);
    });
  }

  /**
   * The nearest position that is not in the white space at either end of the line.
   * @param {number} line
   * @param {number} column
   */
  inText(line, column) {
    const text = this.lines.get(line)?.textContent ?? "";
    return { line, column: clamp(column, Math.max(0, text.search(/\S/)) + 1, [...text.trimEnd()].length) };
  }

  /**
   * @param {number} index
   * @param {Map<number, string>} marked The severity of each line that has a finding.
   */
  open(index, marked) {
    this.lines = new Map();
    for (const [number, text] of linesOf(index)) {
      const line = numbered(number, text);
      if (marked.has(number)) line.classList.add(marked.get(number) ?? "");
      if (number > 1 && !this.lines.has(number - 1)) line.classList.add("after-gap");
      this.lines.set(number, line);
    }
    const all = [...this.lines.values()];
    const block = (/** @type {number} */ at) => make("div.block", all.slice(at, at + BLOCK_LINES));
    const blocks = all.flatMap((_, at) => (at % BLOCK_LINES ? [] : block(at)));
    const absence = "The report holds only those lines of this file that a finding points to.";
    fill(this.element, blocks.length ? blocks : make("p.faint", absence)).scrollTo(0, 0);
    fill(byId("source-name"), make("bdi", paths[index])).title = documents[index].path;
  }

  /** @param {Place} place */
  select(place) {
    const [old, line] = [this.lines.get(this.selected), this.lines.get(place.line)];
    if (old) fill(old, old.textContent).classList.remove("selected");
    this.selected = place.line;
    if (!line) return;
    const [before, marked, after] = split(line.textContent ?? "", place);
    const mark = make("mark", marked);
    fill(line, before, mark, after).classList.add("selected");
    // Its own block and those around it get their true heights first, or the line would move after the scrolling.
    const block = line.parentElement;
    [block?.previousElementSibling, block, block?.nextElementSibling].forEach((it) => it?.classList.remove("block"));
    reveal(this.element, mark);
  }
}
