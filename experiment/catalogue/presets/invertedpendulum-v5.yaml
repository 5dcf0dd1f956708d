# Neither paper has this task, so these settings are our choice.
algorithm: mbeann-adaptive
trials: 15
evaluations: 2000
held_out: 100
overrides:
  - algorithms: [mbeann, mbeann-adaptive, sa-mbeann, neat, sa-neat, neat-prune]
    settings:
      population: 100
      episodes: 1
      mutation: {step: 0.5, min_step: 0.05, max_step: 5, initial_sd: 0.5, weight_limit: 5}
      mbeann: {tournament: 10}
      surrogate: {warm_up: 5, infill: 20, training_set: 600}
