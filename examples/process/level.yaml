# evolane run examples/process/level.yaml --allow-command
task: gym:plants:Level-v0
options:
  baseline: pid:level
steps: 100000 # 500 episodes
