<faultPolicies xmlns="http://schemas.oracle.com/bpel/faultpolicy" xmlns:d="urn:depot"
    xmlns:bpelx="http://schemas.oracle.com/bpel/extension">
  <faultPolicy id="Usual">
    <Conditions>
      <faultName name="bpelx:remoteFault">
        <condition><action ref="again"/></condition>
        <!-- expect: dead-policy -->
        <condition><action ref="again"/></condition>
      </faultName>
      <faultName name="bpelx:bindingFault">
        <condition>
          <!-- expect: dead-policy warning -->
          <action ref="agian"/>
        </condition>
      </faultName>
      <faultName name="bpelx:timeout">
        <condition>
          <!-- expect: dead-policy note -->
          <action ref="ora-rethrow"/>
        </condition>
      </faultName>
      <!-- expect: dead-policy -->
      <faultName name="d:late">
        <condition><action ref="again"/></condition>
      </faultName>
    </Conditions>
    <Actions><Action id="again"><rethrowFault/></Action></Actions>
  </faultPolicy>
  <!-- expect: dead-policy -->
  <faultPolicy id="Spare"/>
</faultPolicies>
