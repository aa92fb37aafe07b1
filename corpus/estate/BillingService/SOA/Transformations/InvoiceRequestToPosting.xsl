<?xml version="1.0" encoding="UTF-8"?>
<xsl:stylesheet version="1.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:oracle-xsl-mapper="http://www.oracle.com/xsl/mapper/schemas"
    xmlns:bil="http://garden.example.com/xsd/billing"
    xmlns:led="http://garden.example.com/xsd/ledger"
    exclude-result-prefixes="oracle-xsl-mapper bil">
  <oracle-xsl-mapper:schema>
    <oracle-xsl-mapper:mapSources>
      <oracle-xsl-mapper:source type="XSD">
        <oracle-xsl-mapper:schema location="oramds:/apps/garden/xsd/Billing.xsd"/>
        <oracle-xsl-mapper:rootElement name="invoiceRequest" namespace="http://garden.example.com/xsd/billing"/>
      </oracle-xsl-mapper:source>
      <oracle-xsl-mapper:source type="XSD">
        <oracle-xsl-mapper:schema location="../Schemas/Ledger.xsd"/>
        <oracle-xsl-mapper:rootElement name="pricing" namespace="http://garden.example.com/xsd/ledger"/>
        <oracle-xsl-mapper:param name="pricing"/>
      </oracle-xsl-mapper:source>
    </oracle-xsl-mapper:mapSources>
    <oracle-xsl-mapper:mapTargets>
      <oracle-xsl-mapper:target type="XSD">
        <oracle-xsl-mapper:schema location="../Schemas/Ledger.xsd"/>
        <oracle-xsl-mapper:rootElement name="posting" namespace="http://garden.example.com/xsd/ledger"/>
      </oracle-xsl-mapper:target>
    </oracle-xsl-mapper:mapTargets>
  </oracle-xsl-mapper:schema>
  <xsl:param name="pricing"/>
  <xsl:template match="/">
    <xsl:variable name="goods" select="$pricing/led:pricing/led:goodsPence"/>
    <xsl:variable name="carriage" select="$pricing/led:pricing/led:carriagePence"/>
    <led:posting reference="{$pricing/led:pricing/led:paymentReference}">
      <led:account><xsl:value-of select="/bil:invoiceRequest/bil:account"/></led:account>
      <led:orderNumber><xsl:value-of select="/bil:invoiceRequest/bil:orderNumber"/></led:orderNumber>
      <led:goods><xsl:value-of select="format-number($goods div 100, '0.00')"/></led:goods>
      <xsl:if test="$carriage > 0">
        <led:carriage><xsl:value-of select="format-number($carriage div 100, '0.00')"/></led:carriage>
      </xsl:if>
      <led:total><xsl:value-of select="format-number(($goods + $carriage) div 100, '0.00')"/></led:total>
    </led:posting>
  </xsl:template>
</xsl:stylesheet>
