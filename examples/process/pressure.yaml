# evolane run examples/process/pressure.yaml --allow-command
task: gym:plants:Pressure-v0
options:
  baseline: pid:pressure
set_points: {info.pressure: set_point}
episode_budget: 40
