# evolane run examples/process/thermostat.yaml --allow-command
task: gym:plants:Thermostat-v0
options:
  baseline: pid:thermostat
set_points: {info.temperature: set_point}
episode_budget: 40
