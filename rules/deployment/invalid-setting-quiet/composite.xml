<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <component name="Parcel">
    <implementation.bpel src="Parcel.bpel"/>
    <property name="bpel.config.transaction">requiresNew</property>
    <property name="bpel.config.oneWayDeliveryPolicy">${delivery}</property>
    <property name="bpel.preference.zone">north</property>
  </component>
</composite>
