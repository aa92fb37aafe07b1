<?xml version="1.0" encoding="UTF-8"?>
<composite name="BillingService" revision="1.0" mode="active" state="on"
           xmlns="http://xmlns.oracle.com/sca/1.0"
           xmlns:xs="http://www.w3.org/2001/XMLSchema"
           xmlns:ui="http://xmlns.oracle.com/soa/designer/">
  <import namespace="http://garden.example.com/service/billing"
          location="oramds:/apps/garden/wsdl/BillingService.wsdl" importType="wsdl"/>
  <import namespace="http://xmlns.oracle.com/pcbpel/adapter/jms/Garden/BillingService/LedgerQueue"
          location="WSDLs/LedgerQueue.wsdl" importType="wsdl"/>
  <service name="billing_ep" ui:wsdlLocation="oramds:/apps/garden/wsdl/BillingService.wsdl">
    <interface.wsdl interface="http://garden.example.com/service/billing#wsdl.interface(BillingPort)"
                    callbackInterface="http://garden.example.com/service/billing#wsdl.interface(BillingCallbackPort)"/>
    <binding.ws port="http://garden.example.com/service/billing#wsdl.endpoint(billing_ep/BillingPort_pt)"/>
    <callback>
      <binding.ws port="http://garden.example.com/service/billing#wsdl.endpoint(billing_ep/BillingCallbackPort_pt)"/>
    </callback>
  </service>
  <component name="RaiseInvoice" version="2.0">
    <implementation.bpel src="BPEL/RaiseInvoice.bpel"/>
    <componentType>
      <service name="billing_client" ui:wsdlLocation="oramds:/apps/garden/wsdl/BillingService.wsdl">
        <interface.wsdl interface="http://garden.example.com/service/billing#wsdl.interface(BillingPort)"
                        callbackInterface="http://garden.example.com/service/billing#wsdl.interface(BillingCallbackPort)"/>
      </service>
      <reference name="LedgerQueue" ui:wsdlLocation="WSDLs/LedgerQueue.wsdl">
        <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/jms/Garden/BillingService/LedgerQueue#wsdl.interface(Produce_Message_ptt)"/>
      </reference>
    </componentType>
    <property name="bpel.config.oneWayDeliveryPolicy" type="xs:string" many="false">async.persist</property>
    <property name="bpel.preference.nationalCarriagePence" type="xs:string" many="false">1850</property>
    <property name="bpel.preference.remoteCarriagePence" type="xs:string" many="false">4200</property>
  </component>
  <reference name="LedgerQueue" ui:wsdlLocation="WSDLs/LedgerQueue.wsdl">
    <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/jms/Garden/BillingService/LedgerQueue#wsdl.interface(Produce_Message_ptt)"/>
    <binding.jca config="Adapters/LedgerQueue_jms.jca"/>
  </reference>
  <wire>
    <source.uri>billing_ep</source.uri>
    <target.uri>RaiseInvoice/billing_client</target.uri>
  </wire>
  <wire>
    <source.uri>RaiseInvoice/LedgerQueue</source.uri>
    <target.uri>LedgerQueue</target.uri>
  </wire>
</composite>
