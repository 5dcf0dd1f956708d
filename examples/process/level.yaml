# evolane run examples/process/level.yaml --allow-command
task: gym:plants:Level-v0
steps: 100000 # 500 episodes
