<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <!-- expect: live-import -->
  <import namespace="urn:depot" location="http://soa.example/soa-infra/services/default/Stores/store_ep?WSDL" importType="wsdl"/>
  <component name="Parcel"><implementation.bpel src="Parcel.bpel"/></component>
</composite>
