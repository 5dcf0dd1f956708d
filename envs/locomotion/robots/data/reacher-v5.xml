<!-- The figures are those of Gymnasium's Reacher (Farama Foundation, MIT licence). -->
<mujoco>
  <compiler angle="radian"/>
  <option timestep="0.01" integrator="RK4"/>
  <default>
    <geom size="0.01" contype="0"/>
    <motor ctrlrange="-1 1" gear="200"/>
    <default class="arm">
      <joint armature="1" damping="1"/>
    </default>
  </default>
  <worldbody>
    <body name="upper_arm" pos="0 0 0.01" childclass="arm">
      <joint name="shoulder"/>
      <geom type="capsule" fromto="0 0 0 0.1 0 0"/>
      <body name="forearm" pos="0.1 0 0">
        <joint name="elbow" range="-3 3"/>
        <geom type="capsule" fromto="0 0 0 0.1 0 0"/>
        <body name="fingertip" pos="0.11 0 0">
          <geom/>
        </body>
      </body>
    </body>
    <body name="target" pos="0.1 -0.1 0.01">
      <joint name="target x" type="slide" axis="1 0 0" range="-0.27 0.27" ref="0.1"/>
      <joint name="target y" type="slide" axis="0 1 0" range="-0.27 0.27" ref="-0.1"/>
      <geom size="0.009"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="shoulder"/>
    <motor joint="elbow"/>
  </actuator>
</mujoco>
