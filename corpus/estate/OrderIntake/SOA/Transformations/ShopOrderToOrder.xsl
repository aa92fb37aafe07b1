<?xml version="1.0" encoding="UTF-8"?>
<xsl:stylesheet version="1.0"
    xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:oracle-xsl-mapper="http://www.oracle.com/xsl/mapper/schemas"
    xmlns:shop="http://garden.example.com/xsd/shop"
    xmlns:ord="http://garden.example.com/xsd/order"
    xmlns:cmn="http://garden.example.com/xsd/common"
    exclude-result-prefixes="oracle-xsl-mapper shop cmn">
  <oracle-xsl-mapper:schema>
    <oracle-xsl-mapper:mapSources>
      <oracle-xsl-mapper:source type="XSD">
        <oracle-xsl-mapper:schema location="../Schemas/ShopFiles.xsd"/>
        <oracle-xsl-mapper:rootElement name="shopOrder" namespace="http://garden.example.com/xsd/shop"/>
      </oracle-xsl-mapper:source>
    </oracle-xsl-mapper:mapSources>
    <oracle-xsl-mapper:mapTargets>
      <oracle-xsl-mapper:target type="XSD">
        <oracle-xsl-mapper:schema location="oramds:/apps/garden/xsd/Order.xsd"/>
        <oracle-xsl-mapper:rootElement name="order" namespace="http://garden.example.com/xsd/order"/>
      </oracle-xsl-mapper:target>
    </oracle-xsl-mapper:mapTargets>
  </oracle-xsl-mapper:schema>
  <xsl:template match="/">
    <ord:order channel="{/shop:shopOrder/shop:channel}" placedAt="{/shop:shopOrder/shop:placedAt}">
      <ord:orderNumber><xsl:value-of select="/shop:shopOrder/shop:number"/></ord:orderNumber>
      <ord:account><xsl:value-of select="/shop:shopOrder/shop:account"/></ord:account>
      <ord:deliverTo>
        <xsl:for-each select="/shop:shopOrder/shop:street">
          <cmn:street><xsl:value-of select="."/></cmn:street>
        </xsl:for-each>
        <cmn:region><xsl:value-of select="/shop:shopOrder/shop:region"/></cmn:region>
        <cmn:postcode><xsl:value-of select="/shop:shopOrder/shop:postcode"/></cmn:postcode>
        <xsl:if test="/shop:shopOrder/shop:note">
          <cmn:driverNote><xsl:value-of select="/shop:shopOrder/shop:note"/></cmn:driverNote>
        </xsl:if>
      </ord:deliverTo>
      <xsl:for-each select="/shop:shopOrder/shop:row">
        <xsl:choose>
          <xsl:when test="@potLitres">
            <ord:plantLine number="{position()}">
              <ord:sku><xsl:value-of select="@sku"/></ord:sku>
              <ord:quantity><xsl:value-of select="@count"/></ord:quantity>
              <ord:unitPrice><xsl:value-of select="@price"/></ord:unitPrice>
              <ord:potLitres><xsl:value-of select="@potLitres"/></ord:potLitres>
            </ord:plantLine>
          </xsl:when>
          <xsl:otherwise>
            <ord:goodsLine number="{position()}">
              <ord:sku><xsl:value-of select="@sku"/></ord:sku>
              <ord:quantity><xsl:value-of select="@count"/></ord:quantity>
              <ord:unitPrice><xsl:value-of select="@price"/></ord:unitPrice>
            </ord:goodsLine>
          </xsl:otherwise>
        </xsl:choose>
      </xsl:for-each>
    </ord:order>
  </xsl:template>
</xsl:stylesheet>
