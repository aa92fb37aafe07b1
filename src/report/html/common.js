"use strict";

/**
 * The fields of `check --format json` that the page reads.
 * @typedef {{path?: string, line: number, message: string}} Remark
 * @typedef {Remark & {rule: string, also?: string[], severity: string, activity: ?string, variable: ?string,
 *   help: ?string, related: Remark[]}} Finding
 * @typedef {{path: string, error: ?string, copies?: number, properties: Record<string, ?boolean>,
 *   findings: Finding[]}} AuditedFile
 * @typedef {{summary: string, rules: Record<string, {summary: string, property: ?string}>, files: AuditedFile[]}} Audit
 * @typedef {Record<string, string>} Excerpt Runs of lines, by the number of the first.
 * @typedef {{sources: Record<string, Excerpt>, svg: string, runs: ({outcome: string, steps: Remark[]} | null)[]}} View
 */

const SEVERITIES = ["error", "warning", "note"];

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
function data(id) {
  return JSON.parse(byId(id).textContent ?? "");
}

/**
 * Strings become text nodes, so a user's text is never read as markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  return Object.assign(withChildren(document.createElement(tag), children), className ? { className } : {});
}

/**
 * @param {HTMLElement} parent
 * @param {(Node | string)[]} children
 */
function withChildren(parent, children) {
  parent.replaceChildren();
  children.forEach((child) => parent.append(child));
  return parent;
}

/**
 * @param {string} text
 * @param {() => void} action
 */
function jump(text, action) {
  const button = make("button", "jump", text);
  button.addEventListener("click", action);
  return button;
}

/**
 * @param {HTMLElement} element
 * @param {(step: number) => void} move
 */
function onArrows(element, move) {
  element.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      move(event.key === "ArrowDown" ? 1 : -1);
    }
  });
}

/** @type {Audit} */
const audit = data("report");
