<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:template match="/">
    <xsl:variable name="copy"><xsl:copy-of select="/s:order/*"/></xsl:variable>
    <s:invoice>
      <!-- expect: invalid-map error -->
      <xsl:value-of select="concat(s:order,"/>
      <!-- expect: invalid-map error -->
      <xsl:value-of select="$cpy"/>
      <!-- expect: invalid-map error -->
      <xsl:value-of select="t:order"/>
      <!-- expect: invalid-map error -->
      <xsl:valueof select="s:order"/>
      <!-- expect: invalid-map error -->
      <xsl:call-template name="nowhere"/>
      <!-- expect: invalid-map error -->
      <xsl:if test=""/>
      <!-- expect: invalid-map warning -->
      <xsl:value-of select="$copy/s:number"/>
      <!-- expect: invalid-map note -->
      <xsl:value-of select="/*:order/s:number"/>
    </s:invoice>
  </xsl:template>
</xsl:stylesheet>
