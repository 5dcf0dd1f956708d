# evolane run examples/process/valve.yaml --allow-command
task: gym:plants:Valve-v0
steps: 75000 # 500 episodes
