# evolane run examples/process/tanks.yaml --allow-command
task: gym:plants:Tanks-v0
options:
  baseline: pid:tanks
steps: 75000 # 500 episodes
