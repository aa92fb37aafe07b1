<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <import namespace="urn:depot" location="oramds:/apps/store.wsdl" importType="wsdl"/>
  <component name="Parcel"><implementation.bpel src="Parcel.bpel"/></component>
  <reference name="Store"><binding.ws location="http://soa.example/soa-infra/services/default/Stores/store_ep?WSDL"/></reference>
</composite>
