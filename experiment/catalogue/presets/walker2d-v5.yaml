# The settings of walker2d-v4.
algorithm: sa-dneat # It has a budget and settings of its own. Those below are for the others.
quickest: ppo
trials: 15
evaluations: 20000
held_out: 100
overrides:
  - algorithms: [mbeann, mbeann-adaptive, sa-mbeann, neat, sa-neat, neat-prune]
    settings:
      population: 200
      episodes: 1
      mutation:
        step: 0.01
        min_step: 0.001
        max_step: 0.1
        initial_sd: 0.01
        weight_limit: 1
        weight_rate: 1
        add_node: 0.03
        add_link: 0.3
      mbeann:
        tournament: 20
      surrogate:
        warm_up: 20
        infill: 20
        stagnation: 200
        training_set: 600
