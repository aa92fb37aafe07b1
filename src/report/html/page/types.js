"use strict";

// The data in the page. A number called a document, a composite or a component is an index.

/**
 * @typedef {{line: number, column: number}} Position
 * @typedef {Position & {document: number, end: Position}} Place
 * @typedef {{message: string, place: Place, kind?: string, step?: number}} Remark
 * @typedef {{outcome: string, steps: Remark[], repeats_from: ?number}} Confirmation
 * @typedef {object} Finding
 * @property {string} id
 * @property {string[]} rules
 * @property {string} severity
 * @property {?string} consequence
 * @property {string} message
 * @property {?string} label
 * @property {?string} help
 * @property {?string} activity
 * @property {Place} place
 * @property {number[]} owners The documents whose audits have it.
 * @property {number} copies
 * @property {Remark[]} related
 * @property {?Confirmation} confirmation
 */

/**
 * @typedef {object} Entry What is known of a file without reading its contents.
 * @property {string} path
 * @property {string} kind
 * @property {string} [error]
 * @property {number} [same_as]
 * @property {number} [composite]
 * @property {number[]} [maps]
 * @property {{rule: string, severity: string}[]} [hidden]
 * @typedef {object} Contents
 * @property {Record<string, string>} lines Runs of lines, by the number of the first.
 * @property {number[]} clipped Lines of which only pieces are there.
 * @property {?Drawing} picture
 * @property {?Fields} fields
 * @property {{what: string, line: number}[]} gaps
 */

/**
 * @typedef {[kind: string, outline: number[], extent: number[], texts: [kind: string, text: string][]]} Shape
 * @typedef {{width: number, height: number, shapes: Shape[], lines: [kind: string, way: string, title: string][]}} Drawing
 * @typedef {[line: number, field: number, always: boolean, from: number[]]} Write
 * @typedef {{names: [name: string, parent: ?number][], writes: Write[]}} Fields
 */

/**
 * @typedef {{pack: string, manual: string, property: ?string}} Rule
 * @typedef {{name: string, document: number}} Composite
 * @typedef {{analysed: number, failed: number, addresses: {total: number, found: number}, guessed: number,
 *   missing_imports: number, undefined_variables: number, verdicts: [string, string][]}} Figures
 * @typedef {{headline: string, remarks: string, figures: Figures, rules: Record<string, Rule>, documents: Entry[],
 *   composites: Composite[], findings: Finding[], no_estate: ?string}} Audit
 */

/**
 * @typedef {{path: string, line: number}} Site
 * @typedef {Site & {component: number, link: string, operation: string, kind: string, targets: number[],
 *   services: [number, string][], resources: number[]}} Call
 * @typedef {object} Atlas
 * @property {(Site & {name: string, kind: string, composite: ?number, project: string})[]} components
 * @property {(Site & {component: number, leads_to: number[]})[]} operations
 * @property {Call[]} calls
 * @property {(Site & {kind: string, name: string, access: string, composite: ?number, project: string,
 *   starts: number[], feeds: number[]})[]} resources
 * @property {{composite: number, name: string}[]} services
 * @typedef {object} Inventory
 * @property {{name: string, kind: string, path: string, calls: string[], called_by: string[]}[]} composites
 * @property {{name: string, composite: string, path: string, activities: ?number, skeleton: ?number,
 *   features: Record<string, number>}[]} processes
 * @property {(Site & {name: string, composite: string, process: string, called_by: string[],
 *   exposed_by: string[]})[]} operations
 * @property {{kind: string, name: string, access: string[], used_by: string[]}[]} resources
 * @property {(Site & {project: string, name: string, address: string, reason: string})[]} unresolved
 * @typedef {[from: number, to: number, isGuess: boolean]} Edge
 * @typedef {{graph: string, edges: Edge[], atlas: Atlas, inventory: Inventory}} Estate
 */

/** @typedef {Record<string, string | undefined>} State What the address holds. */
/** @typedef {Node | string | null | undefined | false} Child */
