// The address holds all that is shown. Every control changes the address, and the views follow that.

const address = {
  /** The kind of the last change, if further ones of that kind replace it in the history. */
  run: "",

  /** @returns {State} */
  read() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  },

  /** @param {State} state */
  of(state) {
    const given = Object.entries(state).flatMap(([key, value]) => (value ? [[key, value]] : []));
    return `#${new URLSearchParams(given).toString().replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
  },

  /**
   * @param {State} changes
   * @param {string} run Names a kind of change, such as typing, of which Back undoes a whole series.
   */
  change(changes, run = "") {
    const next = this.of({ ...this.read(), ...changes });
    if (next !== location.hash) history[run && run === this.run ? "replaceState" : "pushState"](null, "", next);
    this.run = run;
    dispatchEvent(new Event("addresschange"));
  },
};

addEventListener("hashchange", () => {
  address.run = "";
  dispatchEvent(new Event("addresschange"));
});

/**
 * @param {State} state
 * @param {(Child | Child[])[]} children
 */
function link(state, ...children) {
  return Object.assign(make("a", ...children), { href: address.of(state) });
}

/**
 * Lets the controls of a form change the address. Gives what makes them follow it.
 * @param {HTMLElement} form
 * @param {State} dropped What no longer holds once one of them has changed.
 */
function bindForm(form, dropped) {
  const controls = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...form.querySelectorAll("[name]")]);
  for (const it of controls) {
    const run = it instanceof HTMLInputElement ? it.name : "";
    it.addEventListener("input", () => address.change({ ...dropped, [it.name]: it.value }, run));
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    address.change({ ...dropped, ...Object.fromEntries(controls.map((it) => [it.name, ""])) });
  });
  return (/** @type {State} */ state) => {
    for (const it of controls) if (it.value !== (state[it.name] ?? "")) it.value = state[it.name] ?? "";
  };
}
