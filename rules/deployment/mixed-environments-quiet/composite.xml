<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <component name="Parcel"><implementation.bpel src="Parcel.bpel"/></component>
  <reference name="Depot"><binding.ws location="http://soa-dev1.example/depot?wsdl"/></reference>
  <reference name="Scales"><binding.ws location="http://products.example/scales?wsdl"/></reference>
</composite>
