# evolane run examples/process/valve.yaml --allow-command
task: gym:plants:Valve-v0
options:
  baseline: pid:valve
steps: 75000 # 500 episodes
