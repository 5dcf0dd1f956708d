# A robot with servos that learns to follow a joystick: evolane run examples/quadruped/quadruped.yaml
# Each episode has another robot and another floor. docs/robots.md describes the keys.
task: mujoco
steps: 40000000
options:
  model: quadruped.xml
  frame_skip: 4
  max_steps: 600
  start: {keyframe: stand}
  parameters:
    geoms.friction: uniform(0.5, 1.2)
    bodies.mass: uniform(0.85*bodies.mass, 1.15*bodies.mass)
    bodies.inertia: uniform(0.85*bodies.inertia, 1.15*bodies.inertia)
    body.trunk.ipos: body.trunk.ipos + uniform(-0.02, 0.02, 3)
    joints.damping: uniform(0.4, 0.8, 12)
    joints.ref: uniform(-0.03, 0.03, 12)
    actuators.gain: uniform(22, 28, 12)
  draw:
    fastest: concat(1, 0.4, 1.5)   # forward and left in m/s, and turning left in rad/s
    first: uniform(-fastest, fastest)
    lag: uniform(0, 0.01)          # seconds
  control: keyframe.stand.ctrl + repeat(concat(0.3, 0.6, 0.6), 4)*delay(action, lag/dt, 1)
  push:
    trunk: (uniform(0, 1) < dt/4)*concat(uniform(-100, 100, 2), 0)   # newtons, about every 4 s
  define:
    asked: before(command, first)
    command: where(uniform(0, 1) < dt/3, uniform(-fastest, fastest), asked)   # changes about every 3 s
    motion: concat(sensor.velocity[:2], sensor.spin[2])
    up: to_local(qpos[3:7], concat(0, 0, 1))
    bend: joints.qpos - keyframe.stand.ctrl
    beat: 2*pi*2.5*time
    heights: concat(site.front_left.xpos[2], site.front_right.xpos[2], site.rear_left.xpos[2], site.rear_right.xpos[2])
    trot: 0.02 + 0.06*max(0, sin(beat)*concat(1, -1, -1, 1))
    follow: exp(-sum(square(motion[:2] - asked[:2]))/0.2) + 0.5*exp(-square(motion[2] - asked[2])/0.3)
    gait: 0.5*exp(-sum(square(heights - trot))/0.003)
    poise: 3*sum(square(up[:2])) + 0.1*sum(square(bend)) + 0.02*sum(square(action - before(action)))
  observation:
    - concat(command, sin(beat), cos(beat))
    - up[:2] + normal(0, 0.02, 2)
    - sensor.velocity + normal(0, 0.05, 3)
    - sensor.spin + normal(0, 0.1, 3)
    - bend + normal(0, 0.01, 12)
    - joints.qvel + normal(0, 0.5, 12)
    - action
  privileged:
    - concat(motion, heights, qpos[2], geom.floor.friction, body.trunk.mass)
  reward: max(0, follow + gait - poise)
  end: up[2] < 0.5 || qpos[2] < 0.15
  arrows:   # the joystick, in the report's animation
    - concat(qpos[:2], 0.42, to_world(qpos[3:7], concat(command[:2], 0))/2)
    - concat(site.nose.xpos, to_world(qpos[3:7], concat(0, command[2], 0))/5)
