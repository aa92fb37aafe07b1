<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:template match="/">
    <!-- expect: map-impossible-write warning -->
    <s:order><s:number/></s:order>
  </xsl:template>
</xsl:stylesheet>
