<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <component name="Parcel"><implementation.bpel src="Parcel.bpel"/></component>
  <reference name="Depot">
    <binding.ws location="http://depot.example/store?wsdl">
      <property name="oracle.webservices.auth.password">${depot.password}</property>
      <property name="csf-key">depot.credentials</property>
      <property name="endOfRecordToken">END</property>
    </binding.ws>
  </reference>
</composite>
