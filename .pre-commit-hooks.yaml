- id: bpel-audit
  name: bpel-audit
  description: Finds data-flow defects, deadlocks and dead code in BPEL processes
  entry: bpel-audit check --force-exclude --format short
  language: rust
  files: (?i)\.s?bpel$
  require_serial: true
