# evolane run examples/process/valve.yaml --allow-command
task: gym:plants:Valve-v0
options:
  baseline: pid:valve
episode_budget: 40
