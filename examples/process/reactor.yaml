# evolane run examples/process/reactor.yaml --allow-command
task: gym:plants:Reactor-v0
options:
  baseline: pid:reactor
episode_budget: 40
