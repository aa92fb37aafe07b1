<faultPolicies xmlns="http://schemas.oracle.com/bpel/faultpolicy" xmlns:d="urn:depot"
    xmlns:bpelx="http://schemas.oracle.com/bpel/extension">
  <faultPolicy id="Usual">
    <Conditions>
      <faultName name="bpelx:remoteFault">
        <condition>
          <test>$fault.code = 503</test>
          <action ref="again"/>
        </condition>
        <condition><action ref="again"/></condition>
      </faultName>
      <faultName name="d:late">
        <condition><action ref="again"/></condition>
      </faultName>
    </Conditions>
    <Actions><Action id="again"><rethrowFault/></Action></Actions>
  </faultPolicy>
</faultPolicies>
