<?xml version="1.0" encoding="UTF-8"?>
<xsl:stylesheet version="1.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:oracle-xsl-mapper="http://www.oracle.com/xsl/mapper/schemas"
    xmlns:ord="http://garden.example.com/xsd/order"
    xmlns:cmn="http://garden.example.com/xsd/common"
    xmlns:bil="http://garden.example.com/xsd/billing"
    exclude-result-prefixes="oracle-xsl-mapper ord cmn">
  <oracle-xsl-mapper:schema>
    <oracle-xsl-mapper:mapSources>
      <oracle-xsl-mapper:source type="XSD">
        <oracle-xsl-mapper:schema location="oramds:/apps/garden/xsd/Order.xsd"/>
        <oracle-xsl-mapper:rootElement name="order" namespace="http://garden.example.com/xsd/order"/>
      </oracle-xsl-mapper:source>
    </oracle-xsl-mapper:mapSources>
    <oracle-xsl-mapper:mapTargets>
      <oracle-xsl-mapper:target type="XSD">
        <oracle-xsl-mapper:schema location="oramds:/apps/garden/xsd/Billing.xsd"/>
        <oracle-xsl-mapper:rootElement name="invoiceRequest" namespace="http://garden.example.com/xsd/billing"/>
      </oracle-xsl-mapper:target>
    </oracle-xsl-mapper:mapTargets>
  </oracle-xsl-mapper:schema>
  <xsl:template match="/">
    <bil:invoiceRequest>
      <bil:orderNumber><xsl:value-of select="/ord:order/ord:orderNumber"/></bil:orderNumber>
      <bil:account><xsl:value-of select="/ord:order/ord:account"/></bil:account>
      <xsl:if test="/ord:order/ord:deliverTo/cmn:zone">
        <bil:zone><xsl:value-of select="/ord:order/ord:deliverTo/cmn:zone"/></bil:zone>
      </xsl:if>
      <xsl:for-each select="/ord:order/ord:goodsLine | /ord:order/ord:plantLine">
        <bil:charge>
          <bil:sku><xsl:value-of select="ord:sku"/></bil:sku>
          <bil:quantity><xsl:value-of select="ord:quantity"/></bil:quantity>
          <bil:unitPrice><xsl:value-of select="ord:unitPrice"/></bil:unitPrice>
        </bil:charge>
      </xsl:for-each>
    </bil:invoiceRequest>
  </xsl:template>
</xsl:stylesheet>
