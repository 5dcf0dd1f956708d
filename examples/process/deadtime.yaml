# evolane run examples/process/deadtime.yaml --allow-command
task: gym:plants:DeadTime-v0
options:
  baseline: pid:deadtime
set_points: {info.temperature: set_point}
episode_budget: 40
