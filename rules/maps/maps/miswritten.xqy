declare namespace s = "urn:shop";
declare variable $order external;
<s:invoice>
  <!-- expect: map-impossible-write warning -->
  <s:reference>{$order/s:number}</s:reference>
</s:invoice>
