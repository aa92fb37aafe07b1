<?xml version="1.0" encoding="UTF-8"?>
<xsl:stylesheet version="1.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:oracle-xsl-mapper="http://www.oracle.com/xsl/mapper/schemas"
    xmlns:stk="http://garden.example.com/xsd/stock"
    xmlns:db="http://xmlns.oracle.com/pcbpel/adapter/db/sp/ReserveDb"
    exclude-result-prefixes="oracle-xsl-mapper stk">
  <oracle-xsl-mapper:schema>
    <oracle-xsl-mapper:mapSources>
      <oracle-xsl-mapper:source type="XSD">
        <oracle-xsl-mapper:schema location="oramds:/apps/garden/xsd/Stock.xsd"/>
        <oracle-xsl-mapper:rootElement name="reserveRequest" namespace="http://garden.example.com/xsd/stock"/>
      </oracle-xsl-mapper:source>
    </oracle-xsl-mapper:mapSources>
    <oracle-xsl-mapper:mapTargets>
      <oracle-xsl-mapper:target type="XSD">
        <oracle-xsl-mapper:schema location="../Schemas/ReserveDb_sp.xsd"/>
        <oracle-xsl-mapper:rootElement name="InputParameters" namespace="http://xmlns.oracle.com/pcbpel/adapter/db/sp/ReserveDb"/>
      </oracle-xsl-mapper:target>
    </oracle-xsl-mapper:mapTargets>
  </oracle-xsl-mapper:schema>
  <xsl:template match="/">
    <db:InputParameters>
      <db:P_ORDER_NO><xsl:value-of select="/stk:reserveRequest/stk:orderNumber"/></db:P_ORDER_NO>
      <db:P_ITEMS>
        <xsl:for-each select="/stk:reserveRequest/stk:item">
          <db:P_ITEMS_ITEM>
            <db:SKU><xsl:value-of select="stk:sku"/></db:SKU>
            <db:QUANTITY><xsl:value-of select="stk:quantity"/></db:QUANTITY>
            <xsl:choose>
              <xsl:when test="@living = 'true' or @living = '1'">
                <db:AREA>GLASSHOUSE</db:AREA>
              </xsl:when>
              <xsl:otherwise>
                <db:AREA>YARD</db:AREA>
              </xsl:otherwise>
            </xsl:choose>
          </db:P_ITEMS_ITEM>
        </xsl:for-each>
      </db:P_ITEMS>
    </db:InputParameters>
  </xsl:template>
</xsl:stylesheet>
