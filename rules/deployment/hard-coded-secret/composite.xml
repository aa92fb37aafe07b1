<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <component name="Parcel"><implementation.bpel src="Parcel.bpel"/></component>
  <reference name="Depot">
    <binding.ws location="http://depot.example/store?wsdl">
      <!-- expect: hard-coded-secret -->
      <property name="oracle.webservices.auth.password">example-only</property>
      <!-- expect: hard-coded-secret -->
      <property name="access_token">example-too</property>
    </binding.ws>
  </reference>
</composite>
