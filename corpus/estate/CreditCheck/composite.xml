<?xml version="1.0" encoding="UTF-8"?>
<composite name="CreditCheck" revision="2.3" mode="active" state="on"
           xmlns="http://xmlns.oracle.com/sca/1.0"
           xmlns:xs="http://www.w3.org/2001/XMLSchema"
           xmlns:ui="http://xmlns.oracle.com/soa/designer/">
  <import namespace="http://garden.example.com/service/credit"
          location="oramds:/apps/garden/wsdl/CreditService.wsdl" importType="wsdl"/>
  <import namespace="http://xmlns.oracle.com/pcbpel/adapter/db/Garden/CreditCheck/AccountDb"
          location="AccountDb.wsdl" importType="wsdl"/>
  <import namespace="http://garden.example.com/CreditCheck/CreditWrapper"
          location="CreditWrapper.wsdl" importType="wsdl"/>
  <service name="credit_ep" ui:wsdlLocation="oramds:/apps/garden/wsdl/CreditService.wsdl">
    <interface.wsdl interface="http://garden.example.com/service/credit#wsdl.interface(CreditPort)"/>
    <binding.ws port="http://garden.example.com/service/credit#wsdl.endpoint(credit_ep/CreditPort_pt)"/>
  </service>
  <component name="CheckCredit" version="1.1">
    <implementation.bpel src="CheckCredit.bpel"/>
    <property name="bpel.config.transaction" type="xs:string" many="false">required</property>
  </component>
  <reference name="AccountDb" ui:wsdlLocation="AccountDb.wsdl">
    <interface.wsdl interface="http://xmlns.oracle.com/pcbpel/adapter/db/Garden/CreditCheck/AccountDb#wsdl.interface(AccountDb_ptt)"/>
    <binding.jca config="AccountDb_db.jca"/>
  </reference>
  <wire>
    <source.uri>credit_ep</source.uri>
    <target.uri>CheckCredit/credit_client</target.uri>
  </wire>
  <wire>
    <source.uri>CheckCredit/AccountDb</source.uri>
    <target.uri>AccountDb</target.uri>
  </wire>
</composite>
