<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop"
    xmlns:dvm="http://www.oracle.com/XSL/Transform/java/oracle.tip.dvm.LookupValue">
  <xsl:template name="zone">
    <xsl:value-of select="dvm:lookupValue('zones.dvm', 'Item', s:item, 'Zone', 'none')"/>
  </xsl:template>
</xsl:stylesheet>
