# evolane run examples/program/episodes.yaml --allow-command
task: program
options:
  command: [python3, episodes.py]
  arguments: {mass: 2}
evaluations: 600
