<SOAConfigPlan>
  <composite name="Parcels">
    <component name="Depot"><property name="bpel.config.transaction"><replace>requiresNew</replace></property></component>
  </composite>
</SOAConfigPlan>
