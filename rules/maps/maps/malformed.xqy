declare namespace s = "urn:shop";
declare variable $order external;
<s:invoice>{
  (: expect: invalid-map error :)
  local:total($order)
}</s:invoice>
