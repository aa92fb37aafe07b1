<?xml version="1.0" encoding="UTF-8"?>
<composite name="OrderProcess" revision="1.0" mode="active" state="on"
           xmlns="http://xmlns.oracle.com/sca/1.0"
           xmlns:xs="http://www.w3.org/2001/XMLSchema"
           xmlns:ui="http://xmlns.oracle.com/soa/designer/">
  <import namespace="http://garden.example.com/service/order"
          location="oramds:/apps/garden/wsdl/OrderService.wsdl" importType="wsdl"/>
  <import namespace="http://garden.example.com/service/credit"
          location="oramds:/apps/garden/wsdl/CreditService.wsdl" importType="wsdl"/>
  <import namespace="http://garden.example.com/service/stock"
          location="http://soa.example.com:8001/soa-infra/services/default/StockService/stock_ep?WSDL" importType="wsdl"/>
  <import namespace="http://garden.example.com/service/billing"
          location="oramds:/apps/garden/wsdl/BillingService.wsdl" importType="wsdl"/>
  <import namespace="http://garden.example.com/events/order"
          location="oramds:/apps/garden/edl/OrderEvents.edl" importType="edl"/>
  <import namespace="http://garden.example.com/OrderProcess/CreditWrapper"
          location="WSDLs/CreditWrapper.wsdl" importType="wsdl"/>
  <import namespace="http://garden.example.com/OrderProcess/StockWrapper"
          location="WSDLs/StockWrapper.wsdl" importType="wsdl"/>
  <service name="order_ep" ui:wsdlLocation="oramds:/apps/garden/wsdl/OrderService.wsdl">
    <interface.wsdl interface="http://garden.example.com/service/order#wsdl.interface(OrderPort)"/>
    <binding.ws port="http://garden.example.com/service/order#wsdl.endpoint(order_ep/OrderPort_pt)"/>
  </service>
  <property name="oracle.composite.faultPolicyFile" type="xs:string" many="false">fault-policies.xml</property>
  <property name="oracle.composite.faultBindingFile" type="xs:string" many="false">fault-bindings.xml</property>
  <component name="FulfilOrder" version="2.0">
    <implementation.bpel src="BPEL/FulfilOrder.bpel"/>
    <componentType>
      <service name="order_client" ui:wsdlLocation="oramds:/apps/garden/wsdl/OrderService.wsdl">
        <interface.wsdl interface="http://garden.example.com/service/order#wsdl.interface(OrderPort)"/>
      </service>
      <reference name="Credit" ui:wsdlLocation="WSDLs/CreditWrapper.wsdl">
        <interface.wsdl interface="http://garden.example.com/service/credit#wsdl.interface(CreditPort)"/>
      </reference>
      <reference name="Stock" ui:wsdlLocation="WSDLs/StockWrapper.wsdl">
        <interface.wsdl interface="http://garden.example.com/service/stock#wsdl.interface(StockPort)"/>
      </reference>
      <reference name="Billing" ui:wsdlLocation="oramds:/apps/garden/wsdl/BillingService.wsdl">
        <interface.wsdl interface="http://garden.example.com/service/billing#wsdl.interface(BillingPort)"
                        callbackInterface="http://garden.example.com/service/billing#wsdl.interface(BillingCallbackPort)"/>
      </reference>
    </componentType>
    <property name="bpel.config.oneWayDeliveryPolicy" type="xs:string" many="false">async.persist</property>
    <business-events>
      <publishes xmlns:pub1="http://garden.example.com/events/order" name="pub1:OrderDecided"/>
    </business-events>
  </component>
  <reference name="Credit" ui:wsdlLocation="oramds:/apps/garden/wsdl/CreditService.wsdl">
    <interface.wsdl interface="http://garden.example.com/service/credit#wsdl.interface(CreditPort)"/>
    <binding.ws port="http://garden.example.com/service/credit#wsdl.endpoint(CreditGateway/CreditGatewayPort)"
                location="http://bus.example.com:8011/garden/credit?WSDL"
                soapVersion="1.1"/>
  </reference>
  <reference name="Stock" ui:wsdlLocation="http://soa.example.com:8001/soa-infra/services/default/StockService/stock_ep?WSDL">
    <interface.wsdl interface="http://garden.example.com/service/stock#wsdl.interface(StockPort)"/>
    <binding.ws port="http://garden.example.com/service/stock#wsdl.endpoint(stock_ep/StockPort_pt)"
                location="http://soa.example.com:8001/soa-infra/services/default/StockService/stock_ep?WSDL"
                soapVersion="1.1"/>
  </reference>
  <reference name="Billing" ui:wsdlLocation="oramds:/apps/garden/wsdl/BillingService.wsdl">
    <interface.wsdl interface="http://garden.example.com/service/billing#wsdl.interface(BillingPort)"
                    callbackInterface="http://garden.example.com/service/billing#wsdl.interface(BillingCallbackPort)"/>
    <binding.ws port="http://garden.example.com/service/billing#wsdl.endpoint(billing_ep/BillingPort_pt)"
                location="http://soa.example.com:8001/soa-infra/services/default/BillingService/billing_ep?WSDL"
                soapVersion="1.1"/>
    <callback>
      <binding.ws port="http://garden.example.com/service/billing#wsdl.endpoint(Billing/BillingCallbackPort_pt)"/>
    </callback>
  </reference>
  <wire>
    <source.uri>order_ep</source.uri>
    <target.uri>FulfilOrder/order_client</target.uri>
  </wire>
  <wire>
    <source.uri>FulfilOrder/Credit</source.uri>
    <target.uri>Credit</target.uri>
  </wire>
  <wire>
    <source.uri>FulfilOrder/Stock</source.uri>
    <target.uri>Stock</target.uri>
  </wire>
  <wire>
    <source.uri>FulfilOrder/Billing</source.uri>
    <target.uri>Billing</target.uri>
  </wire>
</composite>
