<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:s="urn:shop">
  <xsl:template match="/">
    <s:invoice>
      <!-- expect: map-impossible-write warning -->
      <s:refrence/>
      <!-- expect: map-impossible-write warning -->
      <xsl:element name="row"/>
      <!-- expect: map-impossible-write warning -->
      <xsl:copy-of select="/s:order/s:number"/>
      <!-- expect: map-impossible-write note -->
      <s:remark xml:id="id_1"/>
      <xsl:element name="{name(/*)}"/>
    </s:invoice>
  </xsl:template>
</xsl:stylesheet>
