<!-- The figures are those of Gymnasium's Humanoid (Farama Foundation, MIT licence). -->
<mujoco>
  <option timestep="0.003" integrator="RK4"/>
  <default>
    <joint damping="1"/>
    <geom type="capsule" condim="1" margin="0.001"/>
    <motor ctrlrange="-0.4 0.4"/>
    <default class="waist">
      <joint damping="5" stiffness="10" armature="0.02"/>
    </default>
    <default class="hip">
      <joint damping="5" stiffness="10" armature="0.01"/>
    </default>
    <default class="knee">
      <joint axis="0 -1 0" pos="0 0 0.02" range="-160 -2" armature="0.006"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 1" condim="3"/>
    <body name="torso" pos="0 0 1.4">
      <freejoint name="torso"/>
      <geom size="0.07" fromto="0 -0.07 0 0 0.07 0"/>
      <geom type="sphere" size="0.09" pos="0 0 0.19"/>
      <geom size="0.06" fromto="-0.01 -0.06 -0.12 -0.01 0.06 -0.12"/>
      <body name="waist" pos="-0.01 0 -0.26" quat="1 0 -0.002 0">
        <joint name="waist_z" class="waist" axis="0 0 1" pos="0 0 0.065" range="-45 45" stiffness="20"/>
        <joint name="waist_y" class="waist" axis="0 1 0" pos="0 0 0.065" range="-75 30"/>
        <geom size="0.06" fromto="0 -0.06 0 0 0.06 0"/>
        <body name="pelvis" pos="0 0 -0.165" quat="1 0 -0.002 0">
          <joint name="waist_x" class="waist" axis="1 0 0" pos="0 0 0.1" range="-35 35"/>
          <geom size="0.09" fromto="-0.02 -0.07 0 -0.02 0.07 0"/>
          <body name="right_thigh" pos="0 -0.1 -0.04">
            <joint name="right_hip_x" class="hip" axis="1 0 0" range="-25 5"/>
            <joint name="right_hip_z" class="hip" axis="0 0 1" range="-60 35"/>
            <joint name="right_hip_y" class="hip" axis="0 1 0" range="-110 20" stiffness="20" armature="0.008"/>
            <geom size="0.06" fromto="0 0 0 0 0.01 -0.34"/>
            <body name="right_shin" pos="0 0.01 -0.403">
              <joint name="right_knee" class="knee"/>
              <geom size="0.049" fromto="0 0 0 0 0 -0.3"/>
              <body name="right_foot" pos="0 0 -0.35">
                <geom type="sphere" size="0.075"/>
              </body>
            </body>
          </body>
          <body name="left_thigh" pos="0 0.1 -0.04">
            <joint name="left_hip_x" class="hip" axis="-1 0 0" range="-25 5"/>
            <joint name="left_hip_z" class="hip" axis="0 0 -1" range="-60 35"/>
            <joint name="left_hip_y" class="hip" axis="0 1 0" range="-110 20" stiffness="20"/>
            <geom size="0.06" fromto="0 0 0 0 -0.01 -0.34"/>
            <body name="left_shin" pos="0 -0.01 -0.403">
              <joint name="left_knee" class="knee" stiffness="1"/>
              <geom size="0.049" fromto="0 0 0 0 0 -0.3"/>
              <body name="left_foot" pos="0 0 -0.35">
                <geom type="sphere" size="0.075"/>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_upper_arm" pos="0 -0.17 0.06">
        <joint name="right_shoulder_1" axis="2 1 1" range="-85 60" stiffness="1" armature="0.0068"/>
        <joint name="right_shoulder_2" axis="0 -1 1" range="-85 60" stiffness="1" armature="0.0051"/>
        <geom size="0.04" fromto="0 0 0 0.16 -0.16 -0.16"/>
        <body name="right_forearm" pos="0.18 -0.18 -0.18">
          <joint name="right_elbow" axis="0 -1 1" range="-90 50" armature="0.0028"/>
          <geom size="0.031" fromto="0.01 0.01 0.01 0.17 0.17 0.17"/>
          <geom type="sphere" size="0.04" pos="0.18 0.18 0.18"/>
        </body>
      </body>
      <body name="left_upper_arm" pos="0 0.17 0.06">
        <joint name="left_shoulder_1" axis="2 -1 1" range="-60 85" stiffness="1" armature="0.0068"/>
        <joint name="left_shoulder_2" axis="0 1 1" range="-60 85" stiffness="1" armature="0.0051"/>
        <geom size="0.04" fromto="0 0 0 0.16 0.16 -0.16"/>
        <body name="left_forearm" pos="0.18 0.18 -0.18">
          <joint name="left_elbow" axis="0 -1 -1" range="-90 50" armature="0.0028"/>
          <geom size="0.031" fromto="0.01 -0.01 0.01 0.17 -0.17 0.17"/>
          <geom type="sphere" size="0.04" pos="0.18 -0.18 0.18"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="waist_y" gear="100"/>
    <motor joint="waist_z" gear="100"/>
    <motor joint="waist_x" gear="100"/>
    <motor joint="right_hip_x" gear="100"/>
    <motor joint="right_hip_z" gear="100"/>
    <motor joint="right_hip_y" gear="300"/>
    <motor joint="right_knee" gear="200"/>
    <motor joint="left_hip_x" gear="100"/>
    <motor joint="left_hip_z" gear="100"/>
    <motor joint="left_hip_y" gear="300"/>
    <motor joint="left_knee" gear="200"/>
    <motor joint="right_shoulder_1" gear="25"/>
    <motor joint="right_shoulder_2" gear="25"/>
    <motor joint="right_elbow" gear="25"/>
    <motor joint="left_shoulder_1" gear="25"/>
    <motor joint="left_shoulder_2" gear="25"/>
    <motor joint="left_elbow" gear="25"/>
  </actuator>
</mujoco>
