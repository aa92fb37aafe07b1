// Builds elements. Strings become text nodes, so a user's text is never read as markup.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} name A tag, with any classes after dots.
 * @param {(Child | Child[])[]} children
 */
function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, ...children);
}

/**
 * @param {HTMLElement} parent
 * @param {(Child | Child[])[]} children
 */
function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) if (child) parent.append(child);
  return parent;
}

/**
 * A list under its heading, or nothing if it is empty.
 * @param {string} heading
 * @param {(Child | Child[])[]} items
 */
function listing(heading, items) {
  const list = make(
    "ul",
    items.map((item) => make("li", item)),
  );
  return items.length > 0 && make("section", make("h3", heading), list);
}

/**
 * @param {HTMLElement} select
 * @param {string} none What the empty value is called.
 * @param {string[]} values
 */
function offer(select, none, values) {
  fill(
    select,
    new Option(none, ""),
    values.map((value) => new Option(value, value)),
  );
}

/**
 * @param {HTMLElement} form
 * @param {string} name
 */
function control(form, name) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (form.querySelector(`[name=${name}]`));
}

/**
 * @param {Element} parent
 * @param {?Element | undefined} chosen
 */
function markCurrent(parent, chosen) {
  parent.querySelectorAll("[aria-current]").forEach((it) => it.removeAttribute("aria-current"));
  chosen?.setAttribute("aria-current", "true");
}

/**
 * Scrolls the pane alone, and not the page, if the element is out of its view.
 * @param {Element} pane
 * @param {?Element | undefined} element
 */
function reveal(pane, element) {
  const [box, view] = [element?.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (!box) return;
  const isOff = box.left < view.left || box.right > view.left + pane.clientWidth;
  if (isOff) pane.scrollLeft += box.left + box.width / 2 - view.left - view.width / 2;
  if (box.top < view.top || box.bottom > view.top + pane.clientHeight)
    pane.scrollTop += box.top - view.top - view.height / 3;
}

/**
 * @param {HTMLElement} element
 * @param {(step: number) => void} move Home and End make an infinite step.
 */
function onArrows(element, move) {
  /** @type {Record<string, number>} */
  const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
  element.addEventListener("keydown", (event) => {
    if (!(event.key in steps) || event.altKey) return;
    event.preventDefault();
    move(steps[event.key]);
  });
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * @template T
 * @param {() => T} create
 */
function lazy(create) {
  /** @type {T | undefined} */
  let value;
  return () => (value ??= create());
}
