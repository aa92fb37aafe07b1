<composite name="Booking" revision="1.0" xmlns="http://xmlns.oracle.com/sca/1.0">
  <import namespace="urn:ferry" location="oramds:/apps/ferry/Ferry.wsdl" importType="wsdl"/>
  <service name="api">
    <interface.wsdl interface="urn:ferry#wsdl.interface(Booking)" callbackInterface="urn:ferry#wsdl.interface(Delivery)"/>
    <binding.ws port="urn:ferry#wsdl.endpoint(api/Booking_pt)"/>
  </service>
  <component name="Book"><implementation.bpel src="Book.bpel"/></component>
  <reference name="desk">
    <interface.wsdl interface="urn:ferry#wsdl.interface(Ticketing)" callbackInterface="urn:ferry#wsdl.interface(Delivery)"/>
    <binding.ws location="http://soa.example.com/soa-infra/services/default/Ticketing/api?WSDL"/>
  </reference>
  <wire><source.uri>api</source.uri><target.uri>Book/client</target.uri></wire>
  <wire><source.uri>Book/desk</source.uri><target.uri>desk</target.uri></wire>
</composite>
