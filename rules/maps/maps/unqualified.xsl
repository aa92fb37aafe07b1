<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:template match="/">
    <s:invoice>
      <s:reference><xsl:value-of select="/s:order/number"/></s:reference>
      <s:remark>
        <!-- expect: map-impossible-read warning -->
        <xsl:value-of select="/s:order/s:remrak"/>
      </s:remark>
    </s:invoice>
  </xsl:template>
</xsl:stylesheet>
