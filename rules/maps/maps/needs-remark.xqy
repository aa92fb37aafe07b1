declare namespace s = "urn:shop";
declare variable $remark as xs:string external;
<s:invoice><s:remark>{$remark}</s:remark></s:invoice>
