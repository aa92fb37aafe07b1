// A picture with boxes to choose from, and its zoom.

const MOST_ZOOM = 3;
/** Below this its text cannot be read, so a picture does not start smaller. */
const LEAST_LEGIBLE_ZOOM = 0.75;

class Picture {
  /** @type {SVGGElement[]} */
  boxes = [];
  /** @type {?SVGSVGElement} */
  drawing = null;
  selected = -1;
  zoom = 1;
  canvas = make("div.canvas");
  caption = make("output");

  /**
   * @param {HTMLElement} pane
   * @param {string} title
   * @param {(box: number, byKey: boolean) => void} choose
   */
  constructor(pane, title, choose) {
    const button = (/** @type {string} */ text, /** @type {string} */ name, /** @type {() => number} */ zoom) => {
      const element = make("button", text);
      element.setAttribute("aria-label", name);
      element.addEventListener("click", () => this.setZoom(zoom()));
      return element;
    };
    const zooms = [
      button("−", "Zoom out", () => this.zoom / 1.25),
      button("+", "Zoom in", () => this.zoom * 1.25),
      button("Fit", "Fit", () => this.fit()),
    ];
    fill(pane, make("div.bar", make("h2", title), this.caption, zooms), this.canvas);
    this.canvas.tabIndex = 0;
    this.canvas.setAttribute("role", "group");
    this.canvas.setAttribute("aria-label", `${title}. The arrow keys choose a box.`);
    this.canvas.addEventListener("click", ({ target }) => {
      const index = this.boxes.findIndex((box) => target instanceof Node && box.contains(target));
      if (index >= 0) choose(index, false);
    });
    onArrows(this.canvas, (step) => choose(clamp(this.selected + step, 0, this.boxes.length - 1), true));
  }

  /** @param {Element} drawing */
  show(drawing) {
    this.drawing = fill(this.canvas, drawing).querySelector("svg");
    this.boxes = [.../** @type {NodeListOf<SVGGElement>} */ (this.canvas.querySelectorAll("g:not([data-from])"))];
    this.select(-1);
    this.setZoom(Math.max(this.fit(), LEAST_LEGIBLE_ZOOM));
    this.canvas.scrollTo(0, 0);
    reveal(this.canvas, this.boxes[0]?.querySelector("text"));
  }

  /** @param {number} index -1 for none. */
  select(index) {
    this.boxes[this.selected]?.classList.remove("selected");
    this.selected = index;
    this.boxes[index]?.classList.add("selected");
    const lines = [...(this.boxes[index]?.querySelectorAll(".kind, .name") ?? [])];
    this.caption.textContent = lines.map((it) => it.textContent + (it.matches(".kind") ? " " : "")).join("");
    reveal(this.canvas, this.boxes[index]?.querySelector("text"));
  }

  /** The zoom at which all of it is in view. */
  fit() {
    const { width = 1, height = 1 } = this.drawing?.viewBox.baseVal ?? {};
    return Math.min(1, this.canvas.offsetWidth / width, this.canvas.offsetHeight / height);
  }

  /** @param {number} zoom */
  setZoom(zoom) {
    if (!this.drawing) return;
    this.zoom = clamp(zoom, this.fit(), MOST_ZOOM);
    const { width, height } = this.drawing.viewBox.baseVal;
    this.drawing.setAttribute("width", String(Math.floor(width * this.zoom)));
    this.drawing.setAttribute("height", String(Math.floor(height * this.zoom)));
    reveal(this.canvas, this.boxes[this.selected]?.querySelector("text"));
  }
}
