# Neither paper has this task, so these settings are our choice.
algorithm: mbeann-adaptive
quickest: ppo
trials: 15
evaluations: 10000
held_out: 100
overrides:
  - algorithms: [mbeann, mbeann-adaptive, sa-mbeann, neat, sa-neat, neat-prune]
    settings:
      population: 100
      episodes: 1
      mutation: {step: 0.2, min_step: 0.02, max_step: 2, initial_sd: 0.2, weight_limit: 5}
      mbeann: {tournament: 10}
      surrogate: {warm_up: 10, infill: 20, training_set: 600}
