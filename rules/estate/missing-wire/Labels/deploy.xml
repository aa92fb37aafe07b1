<deploy xmlns="http://www.apache.org/ode/schemas/dd/2007/03" xmlns:l="urn:label">
  <process name="l:Label"/>
</deploy>
