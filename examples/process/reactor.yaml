# evolane run examples/process/reactor.yaml --allow-command
task: gym:plants:Reactor-v0
options:
  baseline: pid:reactor
set_points: {info.temperature: set_point}
episode_budget: 40
