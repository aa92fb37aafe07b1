import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "bpel-audit-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** The standard output of the debug build. */
export function run(...words) {
  const binary = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug/bpel-audit");
  const { stdout, error } = spawnSync(binary, words, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (error) throw error;
  return stdout;
}

export const json = (...words) => JSON.parse(run(...words, "--format", "json"));
export const read = (path) => readFileSync(join(root, path), "utf8");

/** A new folder with these files, beside a copy of any folder of the repository. */
export function project(files, copied) {
  const folder = mkdtempSync(join(scratch, "project-"));
  if (copied) cpSync(join(root, copied), folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** The example estate, with a misspelt field in a map, a loose wire and a renamed operation. */
export function faultyEstate() {
  const edited = (path, from, to) => {
    const text = read(`corpus/estate/${path}`);
    if (!text.includes(from)) throw new Error(`${path} lacks ${from}`);
    return { [path]: text.replaceAll(from, to) };
  };
  return project(
    {
      ...edited("OrderProcess/SOA/Transformations/OrderToInvoiceRequest.xsl", ':account"', ':acount"'),
      ...edited("StockService/SOA/composite.xml", "<target.uri>ManageStock/", "<target.uri>ManageStok/"),
      ...edited("CreditCheck/CheckCredit.bpel", 'operation="check"', 'operation="verify"'),
    },
    "corpus/estate",
  );
}
