# evolane run examples/process/tanks.yaml --allow-command
task: gym:plants:Tanks-v0
options:
  baseline: pid:tanks
episode_budget: 40
