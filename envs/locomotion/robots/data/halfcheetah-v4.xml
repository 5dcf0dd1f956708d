<!-- The figures are those of Gymnasium's HalfCheetah (Farama Foundation, MIT licence). -->
<mujoco>
  <compiler angle="radian" settotalmass="14"/>
  <option timestep="0.01"/>
  <default>
    <geom type="capsule" conaffinity="0" friction="0.4" solimp="0 0.8 0.01"/>
    <motor ctrlrange="-1 1"/>
    <default class="leg">
      <joint axis="0 1 0" armature="0.1" solimplimit="0 0.8 0.03"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 1" conaffinity="1"/>
    <body name="torso" pos="0 0 0.7">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="height" type="slide" axis="0 0 1"/>
      <joint name="pitch" axis="0 1 0"/>
      <geom size="0.046" fromto="-0.5 0 0 0.5 0 0"/>
      <geom size="0.046 0.15" pos="0.6 0 0.1" euler="0 0.87 0"/>
      <body pos="-0.5 0 0" childclass="leg">
        <joint name="back hip" range="-0.52 1.05" stiffness="240" damping="6"/>
        <geom size="0.046 0.145" pos="0.1 0 -0.13" euler="0 -3.8 0"/>
        <body pos="0.16 0 -0.25">
          <joint name="back knee" range="-0.785 0.785" stiffness="180" damping="4.5"/>
          <geom size="0.046 0.15" pos="-0.14 0 -0.07" euler="0 -2.03 0"/>
          <body pos="-0.28 0 -0.14">
            <joint name="back ankle" range="-0.4 0.785" stiffness="120" damping="3"/>
            <geom size="0.046 0.094" pos="0.03 0 -0.097" euler="0 -0.27 0"/>
          </body>
        </body>
      </body>
      <body pos="0.5 0 0" childclass="leg">
        <joint name="front hip" range="-1 0.7" stiffness="180" damping="4.5"/>
        <geom size="0.046 0.133" pos="-0.07 0 -0.12" euler="0 0.52 0"/>
        <body pos="-0.14 0 -0.24">
          <joint name="front knee" range="-1.2 0.87" stiffness="120" damping="3"/>
          <geom size="0.046 0.106" pos="0.065 0 -0.09" euler="0 -0.6 0"/>
          <body pos="0.13 0 -0.18">
            <joint name="front ankle" range="-0.5 0.5" stiffness="60" damping="1.5"/>
            <geom size="0.046 0.07" pos="0.045 0 -0.07" euler="0 -0.6 0"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="back hip" gear="120"/>
    <motor joint="back knee" gear="90"/>
    <motor joint="back ankle" gear="60"/>
    <motor joint="front hip" gear="120"/>
    <motor joint="front knee" gear="60"/>
    <motor joint="front ankle" gear="30"/>
  </actuator>
</mujoco>
