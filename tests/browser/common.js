import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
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
