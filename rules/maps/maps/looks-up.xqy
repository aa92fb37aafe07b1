declare namespace dvm = "http://www.oracle.com/XSL/Transform/java/oracle.tip.dvm.LookupValue";
declare variable $table := "zones.dvm";
(: expect: bad-lookup error :)
dvm:lookupValue($table, "Item", "fern", "Region", "none")
