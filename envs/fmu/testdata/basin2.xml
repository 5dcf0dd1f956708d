<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0" modelName="Basin" guid="{basin}" numberOfEventIndicators="1">
  <ModelExchange modelIdentifier="basin"/>
  <CoSimulation modelIdentifier="basin"/>
  <TypeDefinitions>
    <SimpleType name="Head"><Real unit="m" min="0" max="4"/></SimpleType>
  </TypeDefinitions>
  <ModelVariables>
    <ScalarVariable name="level" valueReference="0" causality="output" initial="exact" description="Füllstand"><Real start="1" unit="m"/></ScalarVariable>
    <ScalarVariable name="der(level)" valueReference="1"><Real derivative="1"/></ScalarVariable>
    <ScalarVariable name="pump" valueReference="2" causality="input"><Real declaredType="Head" start="0"/></ScalarVariable>
    <ScalarVariable name="rain[1]" valueReference="3" causality="input"><Real start="0" min="-1.7976931348623157e308" max="1.7976931348623157e308"/></ScalarVariable>
    <ScalarVariable name="rain[2]" valueReference="4" causality="input"><Real start="0"/></ScalarVariable>
    <ScalarVariable name="pipe.lag" valueReference="5" causality="parameter" variability="fixed"><Real start="2" min="0" unit="s"/></ScalarVariable>
    <ScalarVariable name="brim" valueReference="6" causality="parameter" variability="fixed"><Real start="100"/></ScalarVariable>
    <ScalarVariable name="boost" valueReference="7" causality="input" variability="discrete"><Boolean start="false"/></ScalarVariable>
    <ScalarVariable name="spills" valueReference="8" causality="output" variability="discrete"><Integer/></ScalarVariable>
    <ScalarVariable name="fault" valueReference="9" causality="parameter" variability="fixed"><Integer start="0"/></ScalarVariable>
    <ScalarVariable name="room" valueReference="10"><Real/></ScalarVariable>
    <ScalarVariable name="label" valueReference="11" causality="parameter" variability="fixed"><String start="north"/></ScalarVariable>
  </ModelVariables>
  <ModelStructure>
    <Outputs><Unknown index="1"/><Unknown index="9"/></Outputs>
    <Derivatives><Unknown index="2"/></Derivatives>
  </ModelStructure>
</fmiModelDescription>
