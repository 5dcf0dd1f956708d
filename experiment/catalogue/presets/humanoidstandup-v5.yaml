# Neither paper has this task, so these settings are our choice.
algorithm: mbeann-adaptive
quickest: ppo
trials: 15
evaluations: 10000
held_out: 100
overrides:
  - algorithms: [mbeann, mbeann-adaptive, sa-mbeann, neat, sa-neat, neat-prune]
    settings:
      population: 200
      episodes: 1
      scale_inputs: true
      mutation: {step: 0.005, min_step: 0.0005, max_step: 0.05, initial_sd: 0.005, weight_limit: 1}
      mbeann: {tournament: 20}
      surrogate: {warm_up: 20, infill: 20, training_set: 600}
