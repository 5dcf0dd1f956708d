# evolane run examples/process/level.yaml --allow-command
task: gym:plants:Level-v0
options:
  baseline: pid:level
set_points: {info.level: set_point}
episode_budget: 40
