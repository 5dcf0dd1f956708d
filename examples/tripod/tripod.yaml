# A robot of your own on the built-in physics: evolane run examples/tripod/tripod.yaml
# docs/robots.md describes the options.
task: mujoco
algorithm: mbeann-adaptive
evaluations: 5000
options:
  model: tripod.xml
  frame_skip: 5
  max_steps: 400
  # Positions are counted as in MuJoCo's qpos. The free joint has x, y, z and a quaternion.
  observation: {skip_positions: 2}
  reward: {position: 0, forward: 1, alive: 0.2, control_cost: 0.01}
  healthy:
    - {position: 2, min: 0.15}
