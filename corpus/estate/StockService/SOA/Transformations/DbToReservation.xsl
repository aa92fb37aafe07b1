<?xml version="1.0" encoding="UTF-8"?>
<xsl:stylesheet version="1.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:oracle-xsl-mapper="http://www.oracle.com/xsl/mapper/schemas"
    xmlns:stk="http://garden.example.com/xsd/stock"
    xmlns:db="http://xmlns.oracle.com/pcbpel/adapter/db/sp/ReserveDb"
    exclude-result-prefixes="oracle-xsl-mapper db">
  <oracle-xsl-mapper:schema>
    <oracle-xsl-mapper:mapSources>
      <oracle-xsl-mapper:source type="XSD">
        <oracle-xsl-mapper:schema location="../Schemas/ReserveDb_sp.xsd"/>
        <oracle-xsl-mapper:rootElement name="OutputParameters" namespace="http://xmlns.oracle.com/pcbpel/adapter/db/sp/ReserveDb"/>
      </oracle-xsl-mapper:source>
    </oracle-xsl-mapper:mapSources>
    <oracle-xsl-mapper:mapTargets>
      <oracle-xsl-mapper:target type="XSD">
        <oracle-xsl-mapper:schema location="oramds:/apps/garden/xsd/Stock.xsd"/>
        <oracle-xsl-mapper:rootElement name="reservation" namespace="http://garden.example.com/xsd/stock"/>
      </oracle-xsl-mapper:target>
    </oracle-xsl-mapper:mapTargets>
  </oracle-xsl-mapper:schema>
  <xsl:template match="/">
    <stk:reservation>
      <stk:reservationNumber><xsl:value-of select="/db:OutputParameters/db:P_RESERVATION_NO"/></stk:reservationNumber>
      <xsl:if test="/db:OutputParameters/db:P_READY_AT != ''">
        <stk:readyAt><xsl:value-of select="/db:OutputParameters/db:P_READY_AT"/></stk:readyAt>
      </xsl:if>
    </stk:reservation>
  </xsl:template>
</xsl:stylesheet>
