<!-- The figures are those of Gymnasium's Ant (Farama Foundation, MIT licence). -->
<mujoco>
  <option timestep="0.01" integrator="RK4"/>
  <default>
    <joint armature="1" damping="1"/>
    <geom type="capsule" size="0.08" conaffinity="0" density="5" margin="0.01"/>
    <motor ctrlrange="-1 1" gear="150"/>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 1" conaffinity="1"/>
    <body name="torso" pos="0 0 0.75">
      <freejoint name="torso"/>
      <geom type="sphere" size="0.25"/>
      <body>
        <geom fromto="0 0 0 0.2 0.2 0"/>
        <body pos="0.2 0.2 0">
          <joint name="hip 1" range="-30 30"/>
          <geom fromto="0 0 0 0.2 0.2 0"/>
          <body pos="0.2 0.2 0">
            <joint name="ankle 1" axis="-1 1 0" range="30 70"/>
            <geom fromto="0 0 0 0.4 0.4 0"/>
          </body>
        </body>
      </body>
      <body>
        <geom fromto="0 0 0 -0.2 0.2 0"/>
        <body pos="-0.2 0.2 0">
          <joint name="hip 2" range="-30 30"/>
          <geom fromto="0 0 0 -0.2 0.2 0"/>
          <body pos="-0.2 0.2 0">
            <joint name="ankle 2" axis="1 1 0" range="-70 -30"/>
            <geom fromto="0 0 0 -0.4 0.4 0"/>
          </body>
        </body>
      </body>
      <body>
        <geom fromto="0 0 0 -0.2 -0.2 0"/>
        <body pos="-0.2 -0.2 0">
          <joint name="hip 3" range="-30 30"/>
          <geom fromto="0 0 0 -0.2 -0.2 0"/>
          <body pos="-0.2 -0.2 0">
            <joint name="ankle 3" axis="-1 1 0" range="-70 -30"/>
            <geom fromto="0 0 0 -0.4 -0.4 0"/>
          </body>
        </body>
      </body>
      <body>
        <geom fromto="0 0 0 0.2 -0.2 0"/>
        <body pos="0.2 -0.2 0">
          <joint name="hip 4" range="-30 30"/>
          <geom fromto="0 0 0 0.2 -0.2 0"/>
          <body pos="0.2 -0.2 0">
            <joint name="ankle 4" axis="1 1 0" range="30 70"/>
            <geom fromto="0 0 0 0.4 -0.4 0"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="hip 4"/>
    <motor joint="ankle 4"/>
    <motor joint="hip 1"/>
    <motor joint="ankle 1"/>
    <motor joint="hip 2"/>
    <motor joint="ankle 2"/>
    <motor joint="hip 3"/>
    <motor joint="ankle 3"/>
  </actuator>
</mujoco>
