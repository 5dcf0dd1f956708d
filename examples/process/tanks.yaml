# evolane run examples/process/tanks.yaml --allow-command
task: gym:plants:Tanks-v0
options:
  baseline: pid:tanks
set_points: {info.level_1: set_point_1, info.level_2: set_point_2}
episode_budget: 40
