// The source beside the graph. What is chosen in one is selected in the other.

class Panes {
  source = byId("source");
  graph = byId("graph");
  /** @type {?View} */
  view = null;
  /** @type {?AuditedFile} */
  file = null;
  /** @type {?string} The import that is shown, or "" for the process. */
  path = null;
  /** @type {SVGGElement[]} */
  boxes = [];
  /** @type {Map<number, HTMLElement>} */
  lines = new Map();
  line = 1;
  box = 0;
  zoom = 1;

  constructor() {
    this.source.addEventListener("click", ({ target }) => {
      const line = target instanceof HTMLElement && target.dataset.line;
      if (line) this.selectLine(this.path ?? "", Number(line), this.source);
    });
    this.graph.addEventListener("click", ({ target }) => {
      const box = target instanceof Element && target.closest("g");
      if (box) this.selectBox(this.boxes.indexOf(box), this.graph);
    });
    onArrows(this.source, (step) => {
      const numbers = [...this.lines.keys()];
      this.selectLine(this.path ?? "", numbers[numbers.indexOf(this.line) + step]);
    });
    onArrows(this.graph, (step) => this.selectBox(this.box + step));
    byId("zoom-in").addEventListener("click", () => this.setZoom(this.zoom * 1.25));
    byId("zoom-out").addEventListener("click", () => this.setZoom(this.zoom / 1.25));
    byId("zoom-fit").addEventListener("click", () => this.setZoom(this.fit()));
  }

  /** @param {AuditedFile} file */
  open(file) {
    if (!this.view || file !== this.file) {
      const view = /** @type {View} */ (data(`view-${audit.files.indexOf(file)}`));
      this.graph.replaceChildren(new DOMParser().parseFromString(view.svg, "image/svg+xml").documentElement);
      [this.view, this.file, this.path, this.boxes] = [view, file, null, [...this.graph.querySelectorAll("g")]];
      this.setZoom(Math.max(this.fit(), 0.8));
    }
    return this.view;
  }

  /**
   * @param {string} path
   * @param {number} line
   * @param {HTMLElement} [clicked] The pane that must stay where it is.
   */
  selectLine(path, line, clicked) {
    const holds = (/** @type {SVGGElement} */ box) =>
      Number(box.dataset.line) <= line && line <= Number(box.dataset.last);
    this.highlight(path, line, path === "" ? this.boxes.findLastIndex(holds) : -1, clicked);
  }

  /**
   * @param {number} index
   * @param {HTMLElement} [clicked]
   */
  selectBox(index, clicked) {
    if (this.boxes[index]) this.highlight("", Number(this.boxes[index].dataset.line), index, clicked);
  }

  /**
   * @param {string} path
   * @param {number} line
   * @param {number} box
   * @param {HTMLElement} [clicked]
   */
  highlight(path, line, box, clicked) {
    this.showSource(path);
    if (!this.lines.has(line)) return;
    [this.line, this.box] = [line, box];
    for (const { pane, chosen } of [
      { pane: this.source, chosen: this.lines.get(line) },
      { pane: this.graph, chosen: this.boxes[box] },
    ]) {
      pane.querySelector(".selected")?.classList.remove("selected");
      chosen?.classList.add("selected");
      if (pane !== clicked) this.reveal(pane);
    }
  }

  /** @param {string} path */
  showSource(path) {
    if (path === this.path || !this.view || !this.file) return;
    const marked = new Set(this.file.findings.filter((it) => (it.path ?? "") === path).map((it) => it.line));
    this.lines.clear();
    for (const [first, run] of Object.entries(this.view.sources[path])) {
      run.split("\n").forEach((text, offset) => {
        const number = Number(first) + offset;
        const line = make("div", marked.has(number) ? "marked" : "", text);
        line.dataset.line = String(number);
        line.classList.toggle("after-gap", number > 1 && !this.lines.has(number - 1));
        this.lines.set(number, line);
      });
    }
    withChildren(this.source, [...this.lines.values()]);
    byId("source-name").textContent = path || this.file.path;
    this.path = path;
  }

  /**
   * Scrolls the pane alone, and not the page, to what is selected in it.
   * @param {Element} pane
   */
  reveal(pane) {
    const chosen = (pane.querySelector(".selected text") ?? pane.querySelector(".selected"))?.getBoundingClientRect();
    const { top, left, height, width } = pane.getBoundingClientRect();
    if (chosen) pane.scrollBy(chosen.left + chosen.width / 2 - left - width / 2, chosen.top - top - height / 3);
  }

  fit() {
    return Math.min(1, this.graph.clientWidth / (this.graph.querySelector("svg")?.viewBox.baseVal.width ?? 1));
  }

  /** @param {number} zoom */
  setZoom(zoom) {
    const picture = this.graph.querySelector("svg");
    this.zoom = zoom;
    picture?.setAttribute("width", String(Math.floor(picture.viewBox.baseVal.width * zoom)));
    picture?.setAttribute("height", String(Math.floor(picture.viewBox.baseVal.height * zoom)));
    this.reveal(this.graph);
  }
}
