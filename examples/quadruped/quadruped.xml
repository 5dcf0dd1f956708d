<!-- A small dog with three position servos in each leg. Only its feet touch the floor. -->
<mujoco>
  <compiler angle="radian"/>
  <option timestep="0.005"/>
  <default>
    <joint axis="0 1 0" damping="0.6" armature="0.01"/>
    <geom type="capsule" contype="0" conaffinity="0"/>
    <position kp="25" forcerange="-12 12"/>
    <default class="roll">
      <joint axis="1 0 0" range="-0.6 0.6"/>
      <position ctrlrange="-0.25 0.25"/>
    </default>
    <default class="hip">
      <joint range="-0.5 2"/>
      <geom size="0.022" fromto="0 0 0 0 0 -0.16" mass="0.4"/>
      <position ctrlrange="0.1 1.3"/>
    </default>
    <default class="knee">
      <joint range="-2.5 -0.4"/>
      <geom size="0.013" fromto="0 0 0 0 0 -0.16" mass="0.1"/>
      <position ctrlrange="-2 -0.8"/>
    </default>
    <default class="foot">
      <geom type="sphere" size="0.02" pos="0 0 -0.16" mass="0.04" contype="1"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 1" conaffinity="1"/>
    <body name="trunk" pos="0 0 0.34">
      <freejoint/>
      <geom size="0.065" fromto="-0.15 0 0 0.15 0 0" mass="4"/>
      <geom name="head" size="0.035" fromto="0.22 0 0.07 0.29 0 0.06" mass="0.2"/>
      <site name="imu"/>
      <site name="nose" pos="0.34 0 0.06"/>
      <body name="front_left_thigh" pos="0.17 0.1 0">
        <joint name="front_left_roll" class="roll"/>
        <joint name="front_left_hip" class="hip"/>
        <geom class="hip"/>
        <body name="front_left_shin" pos="0 0 -0.16">
          <joint name="front_left_knee" class="knee"/>
          <geom class="knee"/>
          <geom class="foot"/>
          <site name="front_left" pos="0 0 -0.16"/>
        </body>
      </body>
      <body name="front_right_thigh" pos="0.17 -0.1 0">
        <joint name="front_right_roll" class="roll"/>
        <joint name="front_right_hip" class="hip"/>
        <geom class="hip"/>
        <body name="front_right_shin" pos="0 0 -0.16">
          <joint name="front_right_knee" class="knee"/>
          <geom class="knee"/>
          <geom class="foot"/>
          <site name="front_right" pos="0 0 -0.16"/>
        </body>
      </body>
      <body name="rear_left_thigh" pos="-0.17 0.1 0">
        <joint name="rear_left_roll" class="roll"/>
        <joint name="rear_left_hip" class="hip"/>
        <geom class="hip"/>
        <body name="rear_left_shin" pos="0 0 -0.16">
          <joint name="rear_left_knee" class="knee"/>
          <geom class="knee"/>
          <geom class="foot"/>
          <site name="rear_left" pos="0 0 -0.16"/>
        </body>
      </body>
      <body name="rear_right_thigh" pos="-0.17 -0.1 0">
        <joint name="rear_right_roll" class="roll"/>
        <joint name="rear_right_hip" class="hip"/>
        <geom class="hip"/>
        <body name="rear_right_shin" pos="0 0 -0.16">
          <joint name="rear_right_knee" class="knee"/>
          <geom class="knee"/>
          <geom class="foot"/>
          <site name="rear_right" pos="0 0 -0.16"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position joint="front_left_roll" class="roll"/>
    <position joint="front_left_hip" class="hip"/>
    <position joint="front_left_knee" class="knee"/>
    <position joint="front_right_roll" class="roll"/>
    <position joint="front_right_hip" class="hip"/>
    <position joint="front_right_knee" class="knee"/>
    <position joint="rear_left_roll" class="roll"/>
    <position joint="rear_left_hip" class="hip"/>
    <position joint="rear_left_knee" class="knee"/>
    <position joint="rear_right_roll" class="roll"/>
    <position joint="rear_right_hip" class="hip"/>
    <position joint="rear_right_knee" class="knee"/>
  </actuator>
  <sensor>
    <gyro name="spin" site="imu"/>
    <velocimeter name="velocity" site="imu"/>
  </sensor>
  <keyframe>
    <key name="stand" qpos="0 0 0.265 1 0 0 0  0 0.7 -1.4  0 0.7 -1.4  0 0.7 -1.4  0 0.7 -1.4" ctrl="0 0.7 -1.4  0 0.7 -1.4  0 0.7 -1.4  0 0.7 -1.4"/>
  </keyframe>
</mujoco>
