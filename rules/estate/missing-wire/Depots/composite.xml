<composite name="Depots" xmlns="http://xmlns.oracle.com/sca/1.0">
</composite>
