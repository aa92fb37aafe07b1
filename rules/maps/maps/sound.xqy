declare namespace s = "urn:shop";
declare variable $order as element() (:: schema-element(s:order) ::) external;
declare variable $unused as element() external;
declare function local:row($line as element(), $remark as xs:string?) as element() {
  <s:row>{fn:data($line/s:item)} {$remark}</s:row>
};
declare function local:remark($remark as xs:string) as element() { <s:remark>{$remark}</s:remark> };
<s:invoice>
  <s:reference>{copy $changed := $order modify delete node $changed/s:remark return fn:string($changed)}</s:reference>
  {if ($order/s:remark) then local:remark($order/s:remark) else ()}
  {for $line in $order/s:line where $line/s:price > 0 order by $line/s:item return local:row($line, $order/s:remark)}
</s:invoice>
