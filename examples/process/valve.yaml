# evolane run examples/process/valve.yaml --allow-command
task: gym:plants:Valve-v0
options:
  baseline: pid:valve
set_points: {info.flow: set_point}
episode_budget: 40
