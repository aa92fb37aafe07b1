<?xml version="1.0" encoding="UTF-8"?>
<composite name="StockService" revision="1.0" mode="active" state="on"
           xmlns="http://xmlns.oracle.com/sca/1.0"
           xmlns:xs="http://www.w3.org/2001/XMLSchema"
           xmlns:ui="http://xmlns.oracle.com/soa/designer/">
  <import namespace="http://garden.example.com/service/stock"
          location="oramds:/apps/garden/wsdl/StockService.wsdl" importType="wsdl"/>
  <import namespace="http://xmlns.oracle.com/pcbpel/adapter/db/Garden/StockService/ReserveDb"
          location="WSDLs/ReserveDb.wsdl" importType="wsdl"/>
  <import namespace="http://xmlns.oracle.com/pcbpel/adapter/db/Garden/StockService/ReleaseDb"
          location="WSDLs/ReleaseDb.wsdl" importType="wsdl"/>
  <import namespace="http://garden.example.com/StockService/StockWrapper"
          location="WSDLs/StockWrapper.wsdl" importType="wsdl"/>
  <service name="stock_ep" ui:wsdlLocation="oramds:/apps/garden/wsdl/StockService.wsdl">
    <interface.wsdl interface="http://garden.example.com/service/stock#wsdl.interface(StockPort)"/>
    <binding.ws port="http://garden.example.com/service/stock#wsdl.endpoint(stock_ep/StockPort_pt)"/>
  </service>
  <component name="ManageStock" version="2.0">
    <implementation.bpel src="BPEL/ManageStock.bpel"/>
    <componentType>
      <service name="stock_client" ui:wsdlLocation="WSDLs/StockWrapper.wsdl">
        <interface.wsdl interface="http://garden.example.com/service/stock#wsdl.interface(StockPort)"/>
      </service>
      <reference name="ReserveDb" ui:wsdlLocation="WSDLs/ReserveDb.wsdl">
        <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/db/Garden/StockService/ReserveDb#wsdl.interface(ReserveDb_ptt)"/>
      </reference>
      <reference name="ReleaseDb" ui:wsdlLocation="WSDLs/ReleaseDb.wsdl">
        <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/db/Garden/StockService/ReleaseDb#wsdl.interface(ReleaseDb_ptt)"/>
      </reference>
    </componentType>
    <property name="bpel.config.transaction" type="xs:string" many="false">requiresNew</property>
    <property name="bpel.config.oneWayDeliveryPolicy" type="xs:string" many="false">async.persist</property>
  </component>
  <reference name="ReserveDb" ui:wsdlLocation="WSDLs/ReserveDb.wsdl">
    <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/db/Garden/StockService/ReserveDb#wsdl.interface(ReserveDb_ptt)"/>
    <binding.jca config="Adapters/ReserveDb_db.jca"/>
  </reference>
  <reference name="ReleaseDb" ui:wsdlLocation="WSDLs/ReleaseDb.wsdl">
    <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/db/Garden/StockService/ReleaseDb#wsdl.interface(ReleaseDb_ptt)"/>
    <binding.jca config="Adapters/ReleaseDb_db.jca"/>
  </reference>
  <wire>
    <source.uri>stock_ep</source.uri>
    <target.uri>ManageStock/stock_client</target.uri>
  </wire>
  <wire>
    <source.uri>ManageStock/ReserveDb</source.uri>
    <target.uri>ReserveDb</target.uri>
  </wire>
  <wire>
    <source.uri>ManageStock/ReleaseDb</source.uri>
    <target.uri>ReleaseDb</target.uri>
  </wire>
</composite>
