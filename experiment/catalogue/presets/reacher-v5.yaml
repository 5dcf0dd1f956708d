# Neither paper has this task, so these settings are our choice.
algorithm: sa-dneat # It has a budget and settings of its own. Those below are for the others.
quickest: ppo
trials: 15
evaluations: 20000
held_out: 100
overrides:
  - algorithms: [mbeann, mbeann-adaptive, sa-mbeann, neat, sa-neat, neat-prune]
    settings:
      population: 100
      episodes: 10
      scale_inputs: true
      mutation: {step: 0.02, min_step: 0.002, max_step: 0.2, initial_sd: 0.02, weight_limit: 5}
      mbeann: {tournament: 10}
      surrogate: {warm_up: 10, infill: 20, training_set: 600}
