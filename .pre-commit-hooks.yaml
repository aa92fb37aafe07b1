- id: bpel-audit
  name: bpel-audit
  description: Finds data-flow defects, deadlocks and dead code in BPEL processes
  entry: bpel-audit check --force-exclude --format short
  language: rust
  files: (?i)(\.(s?bpel|wsdl|xsd|xslt?|xqy?|xquery|dvm|jca|componentType|mplan|edl|proxy|pipeline|ptx|bix|biz)|(^|/)(composite|bpel|deploy|fault-policies|fault-bindings)\.xml)$
  require_serial: true
