# evolane run examples/process/room.yaml --allow-command
task: gym:plants:Room-v0
options:
  baseline: pid:room
episode_budget: 40
