<?xml version="1.0" encoding="UTF-8"?>
<faultPolicyBindings version="2.0.1" xmlns="http://schemas.oracle.com/bpel/faultpolicy">
  <!-- Billing is left out: a repeated request would post a second invoice. -->
  <reference faultPolicy="RetryThenRethrow">
    <name>Credit</name>
    <name>Stock</name>
  </reference>
</faultPolicyBindings>
