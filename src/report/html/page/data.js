// Reads the data in the page, and names its files and composites.

/** @param {string} id */
function readData(id) {
  return JSON.parse(byId(id).textContent ?? "");
}

/** @type {Audit} */
const audit = readData("data-report");
const estate = lazy(() => /** @type {Estate} */ (readData("data-estate")));
/** Without those that are only a guess. */
const knownCalls = lazy(() => estate().edges.filter(([, , isGuess]) => !isGuess));
const { documents, composites, findings } = audit;

/** @type {Map<number, Contents>} */
const knownContents = new Map();

/** @param {number} index */
function contentsOf(index) {
  if (!knownContents.has(index)) knownContents.set(index, readData(`data-${documents[index].same_as ?? index}`));
  return /** @type {Contents} */ (knownContents.get(index));
}

/**
 * The shortest end of each path that no other has.
 * @param {string[]} all
 */
function shortNames(all) {
  const endsOf = (/** @type {string} */ path) =>
    path.split("/").map((_, index, steps) => steps.slice(-1 - index).join("/"));
  /** @type {Map<string, number>} */
  const uses = new Map();
  all.flatMap(endsOf).forEach((end) => uses.set(end, (uses.get(end) ?? 0) + 1));
  return all.map((path) => endsOf(path).find((end) => uses.get(end) === 1) ?? path);
}

/**
 * The folder that holds them all, with its last slash.
 * @param {string[]} all
 */
function commonFolder(all) {
  let folder = all[0]?.replace(/[^/]*$/, "") ?? "";
  for (const path of all) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

const slashed = (/** @type {string} */ path) => path.replaceAll("\\", "/");
const root = commonFolder(documents.map((it) => slashed(it.path)));
const fromRoot = (/** @type {string} */ path) => slashed(path).slice(slashed(path).startsWith(root) ? root.length : 0);

/** By document. */
const paths = documents.map((it) => fromRoot(it.path));
const fileNames = shortNames(paths);
const documentAt = new Map(paths.map((path, index) => [path, index]));

/** By composite. Branches of an estate have the same names, so those get their folders too. */
const compositeNames = (() => {
  const names = shortNames(composites.map((it) => `${paths[it.document].replace(/(SOA\/)?[^/]*$/, "")}${it.name}`));
  const isUnique = (/** @type {string} */ name) => names.indexOf(name) === names.lastIndexOf(name);
  return names.map((name, index) => (isUnique(name) ? name : paths[composites[index].document]));
})();

/** @param {Finding} finding */
function compositesOf(finding) {
  return [...new Set(finding.owners.flatMap((owner) => documents[owner].composite ?? []))];
}

/**
 * A line may break in the name of the file, but not in the numbers.
 * @param {Place} place
 */
function placeName({ document, line, column }) {
  return [fileNames[document], make("span.numbers", `:${line}:${column}`)];
}

/** @param {number} index */
function compositeLink(index) {
  return link({ view: "estate", composite: compositeNames[index] }, compositeNames[index]);
}

/**
 * @param {number} index
 * @param {Child | Child[]} text
 * @param {number} [line]
 */
function documentLink(index, text = fileNames[index], line) {
  return link({ view: "findings", file: paths[index], line: line?.toString() }, text);
}

/**
 * A link if the page has the file.
 * @param {Site} site
 */
function siteLink({ path, line }) {
  const [index, number] = [documentAt.get(fromRoot(path)), make("span.numbers", `:${line}`)];
  if (index !== undefined) return documentLink(index, [fileNames[index], number], line);
  return Object.assign(make("span", slashed(path).split("/").pop(), number), { title: path });
}
