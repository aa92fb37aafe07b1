<faultPolicyBindings xmlns="http://schemas.oracle.com/bpel/faultpolicy">
  <composite faultPolicy="Usual"/>
  <component faultPolicy="Usual">
    <!-- expect: dead-policy -->
    <name>Parcle</name>
  </component>
  <!-- expect: dead-policy -->
  <reference faultPolicy="Unusual"/>
</faultPolicyBindings>
