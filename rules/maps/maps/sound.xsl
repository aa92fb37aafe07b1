<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:include href="common.xsl"/>
  <xsl:param name="prefix" select="'INV'"/>
  <xsl:param name="unused"/>
  <xsl:template match="/">
    <s:invoice>
      <s:reference><xsl:value-of select="concat(/s:order/@channel, $prefix, /s:order/s:extra/s:anything)"/></s:reference>
      <xsl:copy-of select="/s:order/s:remark"/>
      <xsl:for-each select="/s:order/s:line">
        <xsl:variable name="at" select="position()"/>
        <s:row>
          <xsl:value-of select="concat(/s:order/s:number, s:item, /s:order/s:line[$at - 1]/s:item)"/>
          <xsl:value-of select="s:price div sum(/s:order/s:line/s:price)"/>
          <xsl:if test="s:price &lt; /s:order/s:line/s:price">not the dearest</xsl:if>
          <xsl:call-template name="zone"/>
        </s:row>
      </xsl:for-each>
    </s:invoice>
  </xsl:template>
</xsl:stylesheet>
