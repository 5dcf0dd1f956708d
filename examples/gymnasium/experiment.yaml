# evolane run examples/gymnasium/experiment.yaml --allow-command
task: gym:docking:Docking-v0
options:
  arguments: {mass: 2}
evaluations: 15
