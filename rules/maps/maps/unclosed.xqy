declare namespace s = "urn:shop";
(: expect: invalid-map error :)
<s:invoice>{1 + }</s:invoice>
