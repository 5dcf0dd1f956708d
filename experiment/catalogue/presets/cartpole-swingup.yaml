# Komura et al.'s settings. The warm-up and the baselines' fixed step are our choice.
# The first weights and their limit are pyMBEANN's.
algorithm: sa-mbeann
trials: 15
evaluations: 20000
held_out: 100
overrides:
  - algorithms: [mbeann, mbeann-adaptive, sa-mbeann, neat, sa-neat, neat-prune]
    settings:
      population: 200
      episodes: 1
      mutation:
        step: 0.5
        min_step: 0.01
        max_step: 5
        initial_sd: 0.5
        weight_limit: 5
        weight_rate: 1
        add_node: 0.03
        add_link: 0.3
      mbeann:
        tournament: 20
      surrogate:
        warm_up: 20
        infill: 10
        stagnation: 200
        training_set: 500
        raw_fitness: true
        links_only: true
        gene_ratio: 2 # The paper gives no c1 and c2. Gaier et al.'s NEAT has 2 and 1.
