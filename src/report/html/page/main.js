// Shows the view that the address names. Each is built when it is first needed.

/**
 * @param {string} name
 * @param {() => (state: State) => void} build
 */
function needingEstate(name, build) {
  const excuse = () =>
    void fill(byId(name), make("p.failure", "The estate could not be read: ", inline(`${audit.no_estate}.`)));
  return lazy(audit.no_estate ? () => excuse : build);
}

/** @type {Map<string, () => (state: State) => void>} */
const views = new Map([
  ["overview", lazy(overviewView)],
  ["findings", lazy(findingsView)],
  ["estate", needingEstate("estate", estateView)],
  ["inventory", needingEstate("inventory", inventoryView)],
  ["rules", lazy(rulesView)],
]);

function showAddress() {
  const [state, focused] = [address.read(), document.activeElement];
  const view = views.has(state.view ?? "") ? String(state.view) : "overview";
  if (byId(view).hidden) scrollTo(0, 0);
  for (const name of views.keys()) byId(name).hidden = name !== view;
  markCurrent(/** @type {Element} */ (byId(`to-${view}`).parentElement), byId(`to-${view}`));
  document.title = `${byId(`to-${view}`).textContent} · BPEL audit`;
  views.get(view)?.()(state);

  // The focus stays on what has been drawn anew, or else goes to where the reader goes on.
  if (focused && focused !== document.body && !focused.getClientRects().length) {
    const again = focused.id ? byId(view).querySelector(`[id="${focused.id}"]`) : null;
    const next =
      again ?? byId(view).querySelector("#list [aria-current]") ?? byId(view).querySelector("article") ?? byId(view);
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }
}

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, select");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (byId("findings").hidden && byId("inventory").hidden) address.change({ view: "findings", sort: "" });
  control(byId(byId("findings").hidden ? "shelves" : "filters"), "search").focus();
});
addEventListener("addresschange", showAddress);

byId("headline").textContent = audit.headline;
document.querySelectorAll("[role=separator]").forEach((it) => it instanceof HTMLElement && makeSplitter(it));
showAddress();
