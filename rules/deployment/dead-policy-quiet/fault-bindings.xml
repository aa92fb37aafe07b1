<faultPolicyBindings xmlns="http://schemas.oracle.com/bpel/faultpolicy">
  <component faultPolicy="Usual"><name>Parcel</name></component>
</faultPolicyBindings>
