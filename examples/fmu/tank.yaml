# A water heater that must reach a temperature without overheating its element. docs/fmu.md explains each key.
#   omc build.mos && evolane run tank.yaml --allow-command
task: fmu
options:
  model: Tank.fmu
  step: 10
  max_steps: 120
  action: [power]
  draw:
    wanted: uniform(305, 330)
    tap_opens: uniform(300, 900)
  parameters:
    mass: uniform(32, 48)
  inputs:
    demand: where(time < tap_opens, 0.03, 0.07)
  observation: [sensor, wanted]
  reward: -abs(sensor - wanted)

  # A PID, whose power is capped to spare the element. Its integral stands still while it would only wind up.
  define:
    error: wanted - sensor
    cap: 500*(359 - sensor)
    push: 8000*(error - 20*rate(sensor))
    integral: before(integral, 0) + 80*error*dt*(0 < push + before(integral, 0) < cap)
  baseline:
    power: clip(push + integral, 0, cap)

limits:
  element_too_hot: element > 365
set_points: {sensor: wanted}
episode_budget: 60
