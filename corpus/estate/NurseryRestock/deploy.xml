<?xml version="1.0" encoding="UTF-8"?>
<deploy xmlns="http://www.apache.org/ode/schemas/dd/2007/03"
        xmlns:proc="http://garden.example.com/NurseryRestock/Restock"
        xmlns:svc="http://garden.example.com/service/restock">
  <process name="proc:Restock">
    <active>true</active>
    <provide partnerLink="glasshouse">
      <service name="svc:RestockService" port="RestockSoap"/>
    </provide>
    <invoke partnerLink="grower">
      <service name="svc:GrowerService" port="GrowerSoap"/>
    </invoke>
  </process>
</deploy>
