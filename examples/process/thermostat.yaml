# evolane run examples/process/thermostat.yaml --allow-command
task: gym:plants:Thermostat-v0
options:
  baseline: pid:thermostat
episode_budget: 40
