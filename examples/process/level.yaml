# evolane run examples/process/level.yaml --allow-command
task: gym:plants:Level-v0
options:
  baseline: pid:level
episode_budget: 40
