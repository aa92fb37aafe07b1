<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:template match="@*|node()"><xsl:copy><xsl:apply-templates select="@*|node()"/></xsl:copy></xsl:template>
  <xsl:template match="s:remark"/>
  <xsl:template match="s:line[s:price = 1]"><s:bargain><xsl:apply-templates select="s:item"/></s:bargain></xsl:template>
  <xsl:template match="/s:order/s:number" priority="2"><s:reference kind="{.}"/></xsl:template>
</xsl:stylesheet>
