// What depends on a service or a resource, as the command `impact` lists it.

/** @typedef {Site & {distance: number, composite: ?number, project: string, what: string}} Use */

/** By call, the calls that start an instance which can make it. */
const callersOf = lazy(() => {
  const { calls, operations, resources } = estate().atlas;
  const callers = calls.map(() => /** @type {number[]} */ ([]));
  calls.forEach((call, caller) => {
    const byQueue = call.resources.flatMap((it) => resources[it].feeds).flatMap((it) => resources[it].starts);
    for (const taker of [...call.targets, ...byQueue])
      operations[taker].leads_to.forEach((it) => callers[it].push(caller));
  });
  return callers;
});

/**
 * These calls, and then all that lead to them, the nearest first.
 * @param {(call: Call) => boolean} isDirect
 * @returns {Use[]}
 */
function withCallers(isDirect) {
  const { calls, components } = estate().atlas;
  const distances = new Map(calls.flatMap((call, index) => (isDirect(call) ? [[index, 1]] : [])));
  for (const [call, distance] of distances) {
    for (const caller of callersOf()[call]) if (!distances.has(caller)) distances.set(caller, distance + 1);
  }
  return [...distances].map(([index, distance]) => {
    const { component, kind, link, operation, path, line } = calls[index];
    const { composite, project } = components[component];
    const what =
      { proxy: `proxy ${link}`, "may-call": `may call ${link}` }[kind] ?? `${link}.${operation.split("}").pop()}`;
    return { distance, composite, project, what, path, line };
  });
}

/**
 * @param {number} composite
 * @param {string | undefined} service Any, if none is named.
 */
function usesOfService(composite, service) {
  const { services, operations, components } = estate().atlas;
  const isIt = (/** @type {[number, string]} */ [it]) =>
    services[it].composite === composite && (!service || services[it].name === service);
  const isOwn = (/** @type {number} */ it) => components[operations[it].component].composite === composite;
  return withCallers((it) => it.services.some(isIt) || (!service && it.kind === "event" && it.targets.some(isOwn)));
}

/** @param {{kind: string, name: string}} resource */
function resourceName({ kind, name }) {
  return `${kind}:${name}`;
}

/**
 * @param {string} name
 * @returns {Use[]}
 */
function usesOfResource(name) {
  const { resources, operations, components } = estate().atlas;
  const adapters = resources.filter((it) => resourceName(it) === name);
  const started = adapters.flatMap((it) => it.starts).map((it) => operations[it]);
  return [
    ...adapters.map((it) => ({ ...it, distance: 0, what: `adapter, to ${it.access}` })),
    ...started.map((it) => ({ ...components[it.component], ...it, distance: 1, what: "is started by it" })),
    ...withCallers((call) => call.resources.some((it) => adapters.includes(resources[it]))),
  ];
}

/** @param {Use[]} uses */
function impactSection(uses) {
  const item = (/** @type {Use} */ it) => [
    it.composite === null ? it.project : compositeLink(it.composite),
    ` ${it.what} `,
    make("span.faint.place", siteLink(it)),
  ];
  const atDistance = (/** @type {number} */ distance) =>
    listing(
      distance ? `Through ${counted(distance, "call")}` : "Directly",
      uses.filter((it) => it.distance === distance).map(item),
    );
  const lists = [...new Set(uses.map((it) => it.distance))].map(atDistance);
  return make("div.impact", lists.length ? lists : make("p", "Nothing that was analysed depends on it."));
}
