# evolane run examples/process/hotreactor.yaml --allow-command
task: gym:plants:HotReactor-v0
options:
  baseline: pid:hotreactor
limits:
  too_hot: info.temperature > 360  # the true one, not the sensor's
episode_budget: 60
