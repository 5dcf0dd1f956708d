# evolane run examples/process/room.yaml --allow-command
task: gym:plants:Room-v0
options:
  baseline: pid:room
set_points: {info.temperature: set_point}
episode_budget: 40
