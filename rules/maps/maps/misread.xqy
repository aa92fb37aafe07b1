declare namespace s = "urn:shop";
declare variable $order external;
for $line in $order/s:line
(: expect: map-impossible-read warning :)
where $line/s:prize > 0
return <s:invoice/>
