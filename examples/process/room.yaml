# evolane run examples/process/room.yaml --allow-command
task: gym:plants:Room-v0
steps: 144000 # 500 episodes
