// Draws a process from its shapes and lines.

/** As the layout has it. */
const LINE_HEIGHT = 16;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function drawn(tag, attributes, children = []) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  children.forEach((child) => element.append(child));
  return element;
}

/** @param {Drawing} drawing */
function drawProcess({ width, height, shapes, lines }) {
  const box = (/** @type {Shape} */ [kind, [x, y, width, height, middle], , texts]) =>
    drawn("g", { class: kind }, [
      drawn("rect", { x, y, width, height, rx: 5 }),
      ...texts.map(([kind, text], at) =>
        drawn("text", { class: kind, x: middle, y: y + (at + 1) * LINE_HEIGHT }, [text]),
      ),
    ]);
  const paths = lines.map(([kind, d, title]) =>
    drawn("path", { class: kind, d }, title ? [drawn("title", {}, [title])] : []),
  );
  return drawn("svg", { class: "process", viewBox: `0 0 ${width} ${height}` }, [...shapes.map(box), ...paths]);
}
