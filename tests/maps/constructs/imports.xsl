<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:import href="identity.xsl"/>
  <xsl:template match="s:line/*"><s:cell><xsl:apply-templates select="." mode="deep"/></s:cell></xsl:template>
  <xsl:template match="text()" mode="deep"><s:text/></xsl:template>
  <xsl:template match="s:order//s:number"><s:plain/></xsl:template>
</xsl:stylesheet>
