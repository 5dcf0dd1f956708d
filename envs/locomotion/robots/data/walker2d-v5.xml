<!-- The figures are those of Gymnasium's Walker2d (Farama Foundation, MIT licence). -->
<mujoco>
  <option timestep="0.002" integrator="RK4"/>
  <default>
    <geom type="capsule" conaffinity="0" friction="0.9"/>
    <motor ctrlrange="-1 1" gear="100"/>
    <default class="leg">
      <joint axis="0 -1 0" armature="0.01" damping="0.1"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 1" conaffinity="1" friction="0.7"/>
    <body name="torso" pos="0 0 1.25">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="height" type="slide" axis="0 0 1" ref="1.25"/>
      <joint name="pitch" axis="0 1 0"/>
      <geom size="0.05 0.2"/>
      <body pos="0 0 -0.2" childclass="leg">
        <joint name="right hip" range="-150 0"/>
        <geom size="0.05 0.225" pos="0 0 -0.225"/>
        <body pos="0 0 -0.45">
          <joint name="right knee" range="-150 0"/>
          <geom size="0.04 0.25" pos="0 0 -0.25"/>
          <body pos="0 0 -0.5">
            <joint name="right ankle" range="-45 45"/>
            <geom size="0.06" fromto="0 0 0 0.2 0 0" friction="1.9"/>
          </body>
        </body>
      </body>
      <body pos="0 0 -0.2" childclass="leg">
        <joint name="left hip" range="-150 0"/>
        <geom size="0.05 0.225" pos="0 0 -0.225"/>
        <body pos="0 0 -0.45">
          <joint name="left knee" range="-150 0"/>
          <geom size="0.04 0.25" pos="0 0 -0.25"/>
          <body pos="0 0 -0.5">
            <joint name="left ankle" range="-45 45"/>
            <geom size="0.06" fromto="0 0 0 0.2 0 0" friction="1.9"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="right hip"/>
    <motor joint="right knee"/>
    <motor joint="right ankle"/>
    <motor joint="left hip"/>
    <motor joint="left knee"/>
    <motor joint="left ankle"/>
  </actuator>
</mujoco>
