<!-- A robot with three legs that swing and telescope, and a tail for balance. -->
<mujoco model="tripod">
  <option timestep="0.005"/>
  <default>
    <!-- Only the floor has conaffinity 1, so the limbs pass through each other. -->
    <geom type="capsule" size="0.03" conaffinity="0" density="600" friction="0.8"/>
    <joint armature="0.02" damping="0.8"/>
    <motor ctrlrange="-1 1" gear="9"/>
    <default class="swing">
      <joint axis="0 0 1" range="-45 45" stiffness="4"/>
    </default>
    <default class="lift">
      <joint axis="0 1 0" range="-35 25" stiffness="25" springref="10"/>
    </default>
    <default class="shin">
      <joint type="slide" axis="0 0 1" range="-0.05 0.08" stiffness="600" damping="25" armature="0.3"/>
      <motor gear="50"/>
    </default>
    <default class="foot">
      <geom type="sphere" size="0.045" pos="0 0 -0.22" friction="1.3" solref="0.015 1"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="20 20 1" conaffinity="1"/>
    <body name="trunk" pos="0 0 0.36">
      <freejoint/>
      <geom type="sphere" size="0.11"/>
      <body name="tail" pos="-0.1 0 0.04">
        <joint name="tail" axis="0 0.3 1" range="-70 70"/>
        <geom fromto="0 0 0 -0.25 0 0.12" size="0.02"/>
      </body>
      <body name="front thigh" euler="0 0 0">
        <joint name="front swing" class="swing" pos="0.1 0 0"/>
        <joint name="front lift" class="lift" pos="0.1 0 0"/>
        <geom fromto="0.1 0 0 0.27 0 -0.06"/>
        <body name="front shin" pos="0.27 0 -0.06" euler="0 -10 0">
          <joint name="front shin" class="shin"/>
          <geom fromto="0 0 0 0 0 -0.2" size="0.022"/>
          <geom class="foot"/>
        </body>
      </body>
      <body name="left thigh" euler="0 0 120">
        <joint name="left swing" class="swing" pos="0.1 0 0"/>
        <joint name="left lift" class="lift" pos="0.1 0 0"/>
        <geom fromto="0.1 0 0 0.27 0 -0.06"/>
        <body name="left shin" pos="0.27 0 -0.06" euler="0 -10 0">
          <joint name="left shin" class="shin"/>
          <geom fromto="0 0 0 0 0 -0.2" size="0.022"/>
          <geom class="foot"/>
        </body>
      </body>
      <body name="right thigh" euler="0 0 -120">
        <joint name="right swing" class="swing" pos="0.1 0 0"/>
        <joint name="right lift" class="lift" pos="0.1 0 0"/>
        <geom fromto="0.1 0 0 0.27 0 -0.06"/>
        <body name="right shin" pos="0.27 0 -0.06" euler="0 -10 0">
          <joint name="right shin" class="shin"/>
          <geom fromto="0 0 0 0 0 -0.2" size="0.022"/>
          <geom class="foot"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="tail" gear="3"/>
    <motor joint="front swing"/>
    <motor joint="front lift"/>
    <motor joint="front shin" class="shin"/>
    <motor joint="left swing"/>
    <motor joint="left lift"/>
    <motor joint="left shin" class="shin"/>
    <motor joint="right swing"/>
    <motor joint="right lift"/>
    <motor joint="right shin" class="shin"/>
  </actuator>
</mujoco>
