<?xml version="1.0" encoding="UTF-8"?>
<composite name="OrderIntake" revision="1.0" mode="active" state="on"
           xmlns="http://xmlns.oracle.com/sca/1.0"
           xmlns:xs="http://www.w3.org/2001/XMLSchema"
           xmlns:ui="http://xmlns.oracle.com/soa/designer/">
  <import namespace="http://xmlns.oracle.com/pcbpel/adapter/file/Garden/OrderIntake/ReadShopOrder"
          location="WSDLs/ReadShopOrder.wsdl" importType="wsdl"/>
  <import namespace="http://xmlns.oracle.com/pcbpel/adapter/file/Garden/OrderIntake/WriteReceipt"
          location="WSDLs/WriteReceipt.wsdl" importType="wsdl"/>
  <import namespace="http://garden.example.com/OrderIntake/AcceptOrder"
          location="WSDLs/AcceptOrder.wsdl" importType="wsdl"/>
  <import namespace="http://garden.example.com/service/order"
          location="oramds:/apps/garden/wsdl/OrderService.wsdl" importType="wsdl"/>
  <import namespace="http://garden.example.com/events/order"
          location="oramds:/apps/garden/edl/OrderEvents.edl" importType="edl"/>
  <service name="ReadShopOrder" ui:wsdlLocation="WSDLs/ReadShopOrder.wsdl">
    <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/file/Garden/OrderIntake/ReadShopOrder#wsdl.interface(Read_ptt)"/>
    <binding.jca config="Adapters/ReadShopOrder_file.jca"/>
    <property name="shopInbox" type="xs:string" many="false">/srv/garden/shops/orders</property>
  </service>
  <component name="RouteShopOrder">
    <implementation.mediator src="Mediators/RouteShopOrder.mplan"/>
    <componentType>
      <service name="RouteShopOrder" ui:wsdlLocation="WSDLs/ReadShopOrder.wsdl">
        <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/file/Garden/OrderIntake/ReadShopOrder#wsdl.interface(Read_ptt)"/>
      </service>
      <reference name="AcceptOrder.accept_client" ui:wsdlLocation="WSDLs/AcceptOrder.wsdl">
        <interface.wsdl interface="http://garden.example.com/OrderIntake/AcceptOrder#wsdl.interface(AcceptPort)"/>
      </reference>
      <reference name="WriteReceipt" ui:wsdlLocation="WSDLs/WriteReceipt.wsdl">
        <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/file/Garden/OrderIntake/WriteReceipt#wsdl.interface(Write_ptt)"/>
      </reference>
    </componentType>
  </component>
  <component name="AcceptOrder" version="2.0">
    <implementation.bpel src="BPEL/AcceptOrder.bpel"/>
    <componentType>
      <service name="accept_client" ui:wsdlLocation="WSDLs/AcceptOrder.wsdl">
        <interface.wsdl interface="http://garden.example.com/OrderIntake/AcceptOrder#wsdl.interface(AcceptPort)"/>
      </service>
      <reference name="Orders" ui:wsdlLocation="oramds:/apps/garden/wsdl/OrderService.wsdl">
        <interface.wsdl interface="http://garden.example.com/service/order#wsdl.interface(OrderPort)"/>
      </reference>
    </componentType>
    <property name="bpel.config.oneWayDeliveryPolicy" type="xs:string" many="false">async.persist</property>
  </component>
  <component name="RouteOutcome">
    <implementation.mediator src="Mediators/RouteOutcome.mplan"/>
    <componentType>
      <reference name="WriteReceipt" ui:wsdlLocation="WSDLs/WriteReceipt.wsdl">
        <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/file/Garden/OrderIntake/WriteReceipt#wsdl.interface(Write_ptt)"/>
      </reference>
    </componentType>
    <business-events>
      <subscribe xmlns:sub1="http://garden.example.com/events/order" name="sub1:OrderDecided"
                 consistency="oneAndOnlyOne" durable="true" runAsRoles="$publisher"/>
    </business-events>
  </component>
  <reference name="Orders" ui:wsdlLocation="oramds:/apps/garden/wsdl/OrderService.wsdl">
    <interface.wsdl interface="http://garden.example.com/service/order#wsdl.interface(OrderPort)"/>
    <binding.ws port="http://garden.example.com/service/order#wsdl.endpoint(order_ep/OrderPort_pt)"
                location="http://soa.example.com:8001/soa-infra/services/default/OrderProcess/order_ep?WSDL"
                soapVersion="1.1"/>
  </reference>
  <reference name="WriteReceipt" ui:wsdlLocation="WSDLs/WriteReceipt.wsdl">
    <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/file/Garden/OrderIntake/WriteReceipt#wsdl.interface(Write_ptt)"/>
    <binding.jca config="Adapters/WriteReceipt_file.jca"/>
  </reference>
  <wire>
    <source.uri>ReadShopOrder</source.uri>
    <target.uri>RouteShopOrder/RouteShopOrder</target.uri>
  </wire>
  <wire>
    <source.uri>RouteShopOrder/AcceptOrder.accept_client</source.uri>
    <target.uri>AcceptOrder/accept_client</target.uri>
  </wire>
  <wire>
    <source.uri>RouteShopOrder/WriteReceipt</source.uri>
    <target.uri>WriteReceipt</target.uri>
  </wire>
  <wire>
    <source.uri>AcceptOrder/Orders</source.uri>
    <target.uri>Orders</target.uri>
  </wire>
  <wire>
    <source.uri>RouteOutcome/WriteReceipt</source.uri>
    <target.uri>WriteReceipt</target.uri>
  </wire>
</composite>
