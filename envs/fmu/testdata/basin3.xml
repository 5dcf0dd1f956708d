<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="Basin" instantiationToken="{basin}">
  <ModelExchange modelIdentifier="basin"/>
  <CoSimulation modelIdentifier="basin"/>
  <TypeDefinitions>
    <Float64Type name="Head" unit="m" min="0" max="4"/>
  </TypeDefinitions>
  <ModelVariables>
    <Float64 name="time" valueReference="20" causality="independent"/>
    <Float64 name="level" valueReference="0" causality="output" initial="exact" start="1" unit="m" description="Füllstand"><Alias name="depth"/></Float64>
    <Float64 name="der(level)" valueReference="1" derivative="0"/>
    <Float64 name="pump" valueReference="2" causality="input" declaredType="Head" start="0"/>
    <Float64 name="rain" valueReference="3" causality="input" start="0 0"><Dimension start="2"/></Float64>
    <Float64 name="pipe.lag" valueReference="5" causality="parameter" variability="fixed" start="2" min="0" unit="s"/>
    <Float64 name="brim" valueReference="6" causality="parameter" variability="fixed" start="100"/>
    <Boolean name="boost" valueReference="7" causality="input" start="false"/>
    <Int32 name="spills" valueReference="8" causality="output"/>
    <Int32 name="fault" valueReference="9" causality="parameter" variability="fixed" start="0"/>
    <Float64 name="room" valueReference="10"/>
  </ModelVariables>
  <ModelStructure>
    <Output valueReference="0"/>
    <Output valueReference="8"/>
    <ContinuousStateDerivative valueReference="1"/>
    <EventIndicator valueReference="10"/>
  </ModelStructure>
</fmiModelDescription>
