<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <component name="Parcel"><implementation.bpel src="Parcel.bpel"/></component>
  <component name="Depot"><implementation.bpel src="Depot.bpel"/></component>
  <wire><source.uri>Parcel/depot</source.uri><target.uri>Depot/client</target.uri></wire>
  <wire><source.uri>Depot/parcel</source.uri><target.uri>Parcel/client</target.uri></wire>
</composite>
