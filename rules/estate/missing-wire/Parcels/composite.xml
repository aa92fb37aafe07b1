<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <!-- expect: missing-wire warning -->
  <service name="idle_ep"><binding.ws/></service>
  <component name="Parcel"><implementation.bpel src="Parcel.bpel"/></component>
  <component name="Approval">
    <implementation.bpmn src="Approval.bpmn"/>
    <componentType>
      <!-- expect: missing-wire warning -->
      <reference name="Tasks"><interface.wsdl interface="urn:task#wsdl.interface(Task)"/></reference>
      <!-- expect: missing-wire note -->
      <reference name="Spare"/>
    </componentType>
  </component>
  <reference name="Tasks"><interface.wsdl interface="urn:task#wsdl.interface(Task)"/></reference>
  <reference name="Depot"><binding.ws location="http://soa.example/soa-infra/services/default/Depots/old_ep?WSDL"/></reference>
  <wire><source.uri>Parcel/depot</source.uri><target.uri>Depot</target.uri></wire>
  <!-- expect: missing-wire error -->
  <wire><source.uri>Parcel/scales</source.uri><target.uri>Scales</target.uri></wire>
</composite>
