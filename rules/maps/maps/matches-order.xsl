<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:template match="s:order">
    <s:invoice/>
  </xsl:template>
</xsl:stylesheet>
