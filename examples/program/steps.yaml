# evolane run examples/program/steps.yaml --allow-command
task: program
options:
  command: [python3, steps.py]
  arguments: {mass: 2}
evaluations: 15
