# evolane run examples/process/thermostat.yaml --allow-command
task: gym:plants:Thermostat-v0
options:
  baseline: pid:thermostat
steps: 75000 # 500 episodes
