<composite name="Ticketing" revision="1.0" xmlns="http://xmlns.oracle.com/sca/1.0">
  <import namespace="urn:ferry" location="oramds:/apps/ferry/Ferry.wsdl" importType="wsdl"/>
  <service name="api">
    <interface.wsdl interface="urn:ferry#wsdl.interface(Ticketing)" callbackInterface="urn:ferry#wsdl.interface(Delivery)"/>
    <binding.ws port="urn:ferry#wsdl.endpoint(api/Ticketing_pt)"/>
  </service>
  <component name="Issue"><implementation.bpel src="Issue.bpel"/></component>
  <reference name="printer">
    <interface.wsdl interface="urn:ferry#wsdl.interface(Printer)"/>
    <binding.ws location="http://print.example.com/tickets?WSDL"/>
  </reference>
  <wire><source.uri>api</source.uri><target.uri>Issue/client</target.uri></wire>
  <wire><source.uri>Issue/printer</source.uri><target.uri>printer</target.uri></wire>
</composite>
