// Lets a separator resize the pane before it, by the pointer and by the arrow keys.

/** @param {HTMLElement} separator */
function makeSplitter(separator) {
  const pane = byId(separator.getAttribute("aria-controls") ?? "");
  const around = /** @type {HTMLElement} */ (separator.parentElement);
  const isUpright = separator.getAttribute("aria-orientation") === "vertical";
  const [start, size] = isUpright ? /** @type {const} */ (["left", "width"]) : /** @type {const} */ (["top", "height"]);
  const percent = () => parseFloat(getComputedStyle(pane).getPropertyValue("--share"));
  const resize = (/** @type {number} */ share) => {
    pane.style.setProperty("--share", `${clamp(share, 10, 85)}%`);
    separator.setAttribute("aria-valuenow", percent().toFixed(0));
  };
  separator.tabIndex = 0;
  resize(percent());
  separator.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    separator.setPointerCapture(event.pointerId);
  });
  separator.addEventListener("pointermove", (event) => {
    if (!separator.hasPointerCapture(event.pointerId)) return;
    const length = (isUpright ? event.clientX : event.clientY) - pane.getBoundingClientRect()[start];
    resize((100 * length) / around.getBoundingClientRect()[size]);
  });
  separator.addEventListener("keydown", (event) => {
    const index = (isUpright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"]).indexOf(event.key);
    if (index < 0 || event.altKey) return;
    event.preventDefault();
    resize(percent() + (index ? 4 : -4));
  });
}
