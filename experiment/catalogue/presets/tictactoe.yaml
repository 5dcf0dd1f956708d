# Akaike et al.'s trials, generations and mutation rates. The rest is our choice.
algorithm: dneat-c
trials: 5
evaluations: 7500 # 50 generations
held_out: 5000 # 10,000 games against each opponent
overrides:
  - algorithms: [mbeann, mbeann-adaptive, sa-mbeann, sa-mbeann-plus, neat, sa-neat, neat-prune, dneat, dneat-prune, dneat-c]
    settings:
      population: 150
      episodes: 1
      mutation:
        step: 0.1
        min_step: 0.01
        max_step: 1
        initial_sd: 0.2
        weight_limit: 5
        weight_rate: 0.75
        add_node: 0.05
        add_link: 0.1
      neat:
        threshold: 0.5 # Over a trial, it gives neat about as many species as the paper's.
        idle_output: true
      learning:
        rate: 0.1
        actor_rate: 0.1
        noise: 0.2
        discount: 0.9
        reward_scale: 0.04
      pruning:
        threshold: 0.1
  - algorithms: [dneat, dneat-prune, dneat-c]
    settings:
      mutation:
        weight_rate: 0.1
