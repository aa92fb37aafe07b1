<composite name="Parcels" xmlns="http://xmlns.oracle.com/sca/1.0">
  <component name="Parcel"><implementation.bpel src="Parcel.bpel"/></component>
</composite>
