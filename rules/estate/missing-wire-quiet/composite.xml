<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <service name="parcel_ep"><binding.ws/></service>
  <component name="Parcel"><implementation.bpel src="Parcel.bpel"/></component>
  <reference name="Printer"><binding.ws location="http://printer.example/print?wsdl"/></reference>
  <wire><source.uri>parcel_ep</source.uri><target.uri>Parcel/client</target.uri></wire>
  <wire><source.uri>Parcel/printer</source.uri><target.uri>Printer</target.uri></wire>
</composite>
