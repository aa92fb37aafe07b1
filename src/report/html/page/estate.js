// The view of the estate: who calls whom, and the chosen composite or resource.

function estateView() {
  const [form, subject] = [byId("targets"), byId("subject")];
  const { graph, atlas } = estate();
  const dropped = { composite: "", service: "", resource: "" };
  const showForm = bindForm(form, dropped);
  offer(control(form, "composite"), "choose one", compositeNames.toSorted());
  offer(control(form, "resource"), "choose one", [...new Set(atlas.resources.map(resourceName))].sort());
  const compositeIn = (/** @type {SVGGElement} */ box) => Number(box.dataset.vertex);
  const picture = new Picture(byId("calls-pane"), "Who calls whom", (box, byKey) => {
    address.change({ ...dropped, composite: compositeNames[compositeIn(picture.boxes[box])] }, byKey ? "keys" : "");
  });
  picture.show(new DOMParser().parseFromString(graph, "image/svg+xml").documentElement);
  picture.canvas.querySelector("defs")?.remove();
  const wires = /** @type {SVGGElement[]} */ ([...picture.canvas.querySelectorAll("[data-from]")]);

  return (/** @type {State} */ state) => {
    showForm(state);
    const { resource, service } = state;
    const chosen = compositeNames.indexOf(state.composite ?? "");
    const uses = resource ? usesOfResource(resource) : chosen >= 0 ? usesOfService(chosen, service) : [];
    const text = resource ? resourceCard(resource, uses) : chosen >= 0 ? compositeCard(chosen, uses, state) : legend();
    fill(subject, text);
    if (!service) subject.scrollTo(0, 0);

    const dependents = new Set([chosen, ...uses.map((it) => it.composite)]);
    const callees = knownCalls()
      .filter(([from]) => from === chosen)
      .map(([, to]) => to);
    const isLit = (/** @type {number} */ it) => dependents.has(it) || callees.includes(it);
    picture.canvas.classList.toggle("focused", Boolean(resource) || chosen >= 0);
    picture.boxes.forEach((box) => box.classList.toggle("lit", isLit(compositeIn(box))));
    for (const { classList, dataset } of wires) {
      const [from, to] = [Number(dataset.from), Number(dataset.to)];
      classList.toggle("lit", from === chosen || (dependents.has(from) && dependents.has(to)));
    }
    picture.select(picture.boxes.findIndex((box) => compositeIn(box) === chosen));
    if (resource) reveal(picture.canvas, picture.canvas.querySelector("[data-vertex].lit"));
  };
}

function legend() {
  const callers = composites.map(() => 0);
  knownCalls().forEach(([, to]) => callers[to]++);
  const busiest = [...composites.keys()]
    .filter((it) => callers[it])
    .sort((one, other) => callers[other] - callers[one]);
  const item = (/** @type {number} */ it) => [compositeLink(it), ` has ${counted(callers[it], "caller")}`];
  return [
    make("h2", counted(composites.length, "composite")),
    make("p", "An arrow leads from a caller to its callee. A dashed one is an event, or a call that is only wired."),
    make("p", "Choose a box to go down to its processes and maps, and to see what depends on it."),
    listing("Called by the most others", busiest.slice(0, WORST_ROWS).map(item)),
  ];
}

/**
 * @param {string} name
 * @param {Use[]} uses
 */
function resourceCard(name, uses) {
  return [make("h2", `What depends on ${name}`), impactSection(uses)];
}

/**
 * @param {number} index
 * @param {Use[]} uses
 * @param {State} state
 */
function compositeCard(index, uses, state) {
  const { atlas, edges } = estate();
  const [name, tally] = [compositeNames[index], tallyInWords(ofComposite(index))];
  const isAudited = documents[composites[index].document].kind !== "file";
  const silence = isAudited ? "It has no findings." : "It is called, but lies outside what was audited.";
  const component = (/** @type {Atlas["components"][0]} */ it) => {
    const file = documentAt.get(fromRoot(it.path));
    if (file === undefined || (file === composites[index].document && it.line > 1)) return [`${it.name} (${it.kind})`];
    const maps = mapLinks(file).map((map) => make("li", map));
    const failure = documents[file].error && make("span.tag.error", " failed");
    return [documentLink(file), failure, ...tallyInWords(ofDocument(file)), maps.length > 0 && make("ul", maps)];
  };
  const callees = (/** @type {boolean} */ isGuess) =>
    edges.filter((it) => it[0] === index && it[2] === isGuess).map(([, to]) => compositeLink(to));
  const ownCalls = atlas.calls.filter((it) => atlas.components[it.component].composite === index);
  const used = ownCalls.flatMap((it) => it.resources).map((it) => atlas.resources[it]);
  const resources = [...used, ...atlas.resources.filter((it) => it.composite === index)].map(resourceName);
  const services = ["", ...new Set(atlas.services.filter((it) => it.composite === index).map((it) => it.name))];
  const serviceLink = (/** @type {string} */ service, /** @type {number} */ at) => {
    const element = Object.assign(link({ ...state, service }, service || "any service"), { id: `service-${at}` });
    if (service === (state.service ?? "")) element.setAttribute("aria-current", "true");
    return element;
  };
  return [
    make("h2", name),
    make("p", documentLink(composites[index].document)),
    make("p", tally.length ? link({ view: "findings", composite: name }, "It has", tally) : silence),
    listing("Processes, and their maps", atlas.components.filter((it) => it.composite === index).map(component)),
    listing("It calls", callees(false)),
    listing("It may call, through a proxy", callees(true)),
    listing(
      "It uses",
      [...new Set(resources)].sort().map((resource) => link({ view: "estate", resource }, resource)),
    ),
    make("h2", "What depends on it"),
    services.length > 2 && make("p.choices", services.map(serviceLink)),
    impactSection(uses),
  ];
}
