# Komura et al.'s settings. The budget, the baselines' fixed step, the first
# weights and their limit are our choice.
algorithm: sa-mbeann
trials: 15
evaluations: 100000
held_out: 100
overrides:
  - algorithms: [mbeann, mbeann-adaptive, sa-mbeann, neat, sa-neat, neat-prune]
    settings:
      population: 500
      episodes: 1
      mutation:
        step: 0.005
        min_step: 0.001
        max_step: 0.1
        initial_sd: 0.005
        weight_limit: 1
        weight_rate: 1
        add_node: 0.03
        add_link: 0.3
      mbeann:
        tournament: 50
      surrogate:
        warm_up: 60
        infill: 20
        stagnation: 200
        training_set: 800
        raw_fitness: true
        links_only: true
        gene_ratio: 2 # The paper gives no c1 and c2. Gaier et al.'s NEAT has 2 and 1.
