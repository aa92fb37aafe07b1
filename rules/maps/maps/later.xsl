<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:template match="/">
    <xsl:variable name="copy"><xsl:sequence select="/s:order/*"/></xsl:variable>
    <s:invoice><xsl:value-of select="if ($copy/*:number) then 1 else 2"/></s:invoice>
  </xsl:template>
</xsl:stylesheet>
