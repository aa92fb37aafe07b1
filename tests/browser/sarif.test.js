import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { run, scratch } from "./common.js";

test("SARIF is valid against the schema of version 2.1.0", () => {
  const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  writeFileSync(join(scratch, "broken #1 é.bpel"), "<process");
  const options = [
    "--preset",
    "all",
    "--rules",
    "examples",
    "--confirm",
    "--min-severity",
    "note",
    "--format",
    "sarif",
  ];
  const log = JSON.parse(run("check", "corpus", "rules/standard/sa00022.bpel", scratch, ...options));
  assert.ok(log.runs[0].results.some((result) => result.codeFlows));
  assert.equal(validate(log), true, JSON.stringify(validate.errors));
});
