<s:invoice xsl:version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:for-each select="//s:item"><xsl:element name="row" namespace="urn:shop"><xsl:number/></xsl:element></xsl:for-each>
  <xsl:for-each select="s:order/s:number"><s:reference><xsl:copy-of select="../@channel"/></s:reference></xsl:for-each>
</s:invoice>
