<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <component name="Parcel">
    <implementation.bpel src="Parcel.bpel"/>
    <property name="bpel.config.transaction">required</property>
  </component>
  <component name="Depot">
    <implementation.bpel src="Depot.bpel"/>
    <property name="bpel.config.transaction">required</property>
    <property name="bpel.partnerLink.scales.nonBlockingInvoke">true</property>
  </component>
</composite>
