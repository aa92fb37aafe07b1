<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop"
    xmlns:exsl="http://exslt.org/common">
  <xsl:variable name="head"><s:head><s:title/></s:head></xsl:variable>
  <xsl:template match="s:order">
    <xsl:variable name="either">
      <xsl:choose>
        <xsl:when test="s:remark"><s:note><s:long/></s:note></xsl:when>
        <xsl:otherwise><s:note/></xsl:otherwise>
      </xsl:choose>
    </xsl:variable>
    <s:invoice>
      <xsl:copy-of select="$head"/>
      <xsl:copy-of select="$either"/>
      <s:inner><xsl:copy-of select="exsl:node-set($either)/s:note/s:long"/></s:inner>
      <s:first><xsl:copy-of select="s:line[1]/s:item | s:line[2]/s:price | s:remark"/></s:first>
      <s:each><xsl:for-each select="*[not(self::s:line)]"><xsl:copy/></xsl:for-each></s:each>
      <s:count><xsl:call-template name="down"><xsl:with-param name="n" select="count(s:line)"/></xsl:call-template></s:count>
    </s:invoice>
  </xsl:template>
  <xsl:template name="down">
    <xsl:param name="n"/>
    <xsl:if test="$n > 0">
      <s:level><xsl:call-template name="down"><xsl:with-param name="n" select="$n - 1"/></xsl:call-template></s:level>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
