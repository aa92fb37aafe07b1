<?xml version="1.0" encoding="UTF-8"?>
<xsl:stylesheet version="1.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:oracle-xsl-mapper="http://www.oracle.com/xsl/mapper/schemas"
    xmlns:ord="http://garden.example.com/xsd/order"
    xmlns:stk="http://garden.example.com/xsd/stock"
    exclude-result-prefixes="oracle-xsl-mapper ord">
  <oracle-xsl-mapper:schema>
    <oracle-xsl-mapper:mapSources>
      <oracle-xsl-mapper:source type="XSD">
        <oracle-xsl-mapper:schema location="oramds:/apps/garden/xsd/Order.xsd"/>
        <oracle-xsl-mapper:rootElement name="order" namespace="http://garden.example.com/xsd/order"/>
      </oracle-xsl-mapper:source>
    </oracle-xsl-mapper:mapSources>
    <oracle-xsl-mapper:mapTargets>
      <oracle-xsl-mapper:target type="XSD">
        <oracle-xsl-mapper:schema location="oramds:/apps/garden/xsd/Stock.xsd"/>
        <oracle-xsl-mapper:rootElement name="reserveRequest" namespace="http://garden.example.com/xsd/stock"/>
      </oracle-xsl-mapper:target>
    </oracle-xsl-mapper:mapTargets>
  </oracle-xsl-mapper:schema>
  <xsl:template match="/">
    <stk:reserveRequest>
      <stk:orderNumber><xsl:value-of select="/ord:order/ord:orderNumber"/></stk:orderNumber>
      <xsl:for-each select="/ord:order/ord:goodsLine">
        <stk:item living="false">
          <stk:sku><xsl:value-of select="ord:sku"/></stk:sku>
          <stk:quantity><xsl:value-of select="ord:quantity"/></stk:quantity>
        </stk:item>
      </xsl:for-each>
      <xsl:for-each select="/ord:order/ord:plantLine">
        <stk:item living="true">
          <stk:sku><xsl:value-of select="ord:sku"/></stk:sku>
          <stk:quantity><xsl:value-of select="ord:quantity"/></stk:quantity>
        </stk:item>
      </xsl:for-each>
    </stk:reserveRequest>
  </xsl:template>
</xsl:stylesheet>
