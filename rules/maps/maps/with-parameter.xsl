<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:param name="other"/>
  <xsl:template match="/">
    <s:invoice><xsl:value-of select="$other/s:order/s:number"/></s:invoice>
  </xsl:template>
</xsl:stylesheet>
