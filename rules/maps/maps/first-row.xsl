<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:template match="s:line">
    <!-- expect: map-ignores-loop warning -->
    <xsl:value-of select="concat(s:item, ../s:line/s:price)"/>
  </xsl:template>
  <xsl:template match="/">
    <s:invoice>
      <xsl:for-each select="/s:order/s:line">
        <!-- expect: map-ignores-loop warning -->
        <xsl:value-of select="/s:order/s:line/s:item"/>
      </xsl:for-each>
      <xsl:apply-templates select="/s:order/s:line"/>
      <xsl:value-of select="/s:order/s:line/s:item"/>
    </s:invoice>
  </xsl:template>
</xsl:stylesheet>
