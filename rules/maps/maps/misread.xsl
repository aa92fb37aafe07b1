<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:template match="s:line">
    <!-- expect: map-impossible-read warning -->
    <xsl:value-of select="s:cost"/>
  </xsl:template>
  <xsl:template match="/">
    <s:invoice>
      <!-- expect: map-impossible-read warning -->
      <xsl:value-of select="/s:order/s:nubmer"/>
      <!-- expect: map-impossible-read warning -->
      <xsl:value-of select="/s:order/remark"/>
      <!-- expect: map-impossible-read warning -->
      <s:reference id="{/s:order/@chanel}"/>
      <!-- expect: map-impossible-read note -->
      <xsl:if test="/s:order/s:discount"><s:discount><xsl:value-of select="/s:order/s:discount"/></s:discount></xsl:if>
      <xsl:apply-templates select="s:order/*"/>
    </s:invoice>
  </xsl:template>
</xsl:stylesheet>
