# evolane run examples/process/pressure.yaml --allow-command
task: gym:plants:Pressure-v0
options:
  baseline: pid:pressure
episode_budget: 40
