xquery version "1.0" encoding "utf-8";

(:: OracleAnnotationVersion "1.0" ::)

declare namespace ord="http://garden.example.com/xsd/order";
(:: import schema at "oramds:/apps/garden/xsd/Order.xsd" ::)
declare namespace crd="http://garden.example.com/xsd/credit";
(:: import schema at "oramds:/apps/garden/xsd/Credit.xsd" ::)

declare variable $inputVariable.payload as element() (:: schema-element(ord:order) ::) external;

declare function local:toCreditRequest($order as element() (:: schema-element(ord:order) ::))
    as element() (:: schema-element(crd:creditRequest) ::) {
  <crd:creditRequest>
    <crd:account>{fn:data($order/ord:account)}</crd:account>
    <crd:amount>{
      fn:sum(for $line in $order/ord:goodsLine | $order/ord:plantLine
             return xs:decimal($line/ord:quantity) * xs:decimal($line/ord:unitPrice))
    }</crd:amount>
  </crd:creditRequest>
};

local:toCreditRequest($inputVariable.payload)
