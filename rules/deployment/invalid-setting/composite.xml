<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <component name="Parcel">
    <implementation.bpel src="Parcel.bpel"/>
    <!-- expect: invalid-setting -->
    <property name="bpel.config.transaction">requiredNew</property>
    <!-- expect: invalid-setting -->
    <property name="bpel.config.oneWayDeliveryPolcy">sync</property>
    <!-- expect: invalid-setting -->
    <property name="bpel.preferences.zone">north</property>
  </component>
  <reference name="Depot">
    <!-- expect: invalid-setting -->
    <property name="jca.retry.count">four</property>
  </reference>
</composite>
