<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <!-- expect: missing-map error -->
  <xsl:include href="gone.xsl"/>
  <xsl:template match="/">
    <s:invoice><xsl:call-template name="elsewhere"/></s:invoice>
  </xsl:template>
</xsl:stylesheet>
