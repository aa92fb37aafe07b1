<?xml version="1.0" encoding="UTF-8"?>
<xsl:stylesheet version="1.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:oracle-xsl-mapper="http://www.oracle.com/xsl/mapper/schemas"
    xmlns:shop="http://garden.example.com/xsd/shop"
    xmlns:ord="http://garden.example.com/xsd/order"
    exclude-result-prefixes="oracle-xsl-mapper ord">
  <oracle-xsl-mapper:schema>
    <oracle-xsl-mapper:mapSources>
      <oracle-xsl-mapper:source type="XSD">
        <oracle-xsl-mapper:schema location="oramds:/apps/garden/xsd/Order.xsd"/>
        <oracle-xsl-mapper:rootElement name="orderOutcome" namespace="http://garden.example.com/xsd/order"/>
      </oracle-xsl-mapper:source>
    </oracle-xsl-mapper:mapSources>
    <oracle-xsl-mapper:mapTargets>
      <oracle-xsl-mapper:target type="XSD">
        <oracle-xsl-mapper:schema location="../Schemas/ShopFiles.xsd"/>
        <oracle-xsl-mapper:rootElement name="receipt" namespace="http://garden.example.com/xsd/shop"/>
      </oracle-xsl-mapper:target>
    </oracle-xsl-mapper:mapTargets>
  </oracle-xsl-mapper:schema>
  <xsl:template match="/">
    <shop:receipt>
      <shop:number><xsl:value-of select="/ord:orderOutcome/ord:orderNumber"/></shop:number>
      <shop:result><xsl:value-of select="/ord:orderOutcome/ord:status"/></shop:result>
      <shop:remark><xsl:value-of select="/ord:orderOutcome/ord:detail"/></shop:remark>
    </shop:receipt>
  </xsl:template>
</xsl:stylesheet>
