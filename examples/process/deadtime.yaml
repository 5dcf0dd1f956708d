# evolane run examples/process/deadtime.yaml --allow-command
task: gym:plants:DeadTime-v0
options:
  baseline: pid:deadtime
episode_budget: 40
