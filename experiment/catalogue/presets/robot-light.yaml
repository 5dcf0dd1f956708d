# Akaike et al.'s trials, generations and mutation rates. The rest is our choice.
algorithm: dneat-c
trials: 10
evaluations: 22500 # 150 generations
held_out: 1000
overrides:
  - algorithms: [mbeann, mbeann-adaptive, sa-mbeann, sa-mbeann-plus, neat, sa-neat, neat-prune, dneat, dneat-prune, dneat-c]
    settings:
      population: 150
      episodes: 32 # With few, the champion is a genome that met no obstacle.
      mutation:
        step: 0.35
        min_step: 0.01
        max_step: 1
        initial_sd: 0.5
        weight_limit: 5
        weight_rate: 0.8
        add_node: 0.1
        add_link: 0.3
      neat:
        threshold: 0.9 # Over a trial, it gives neat about as many species as the paper's.
        idle_output: true
      learning:
        rate: 0.03
        actor_rate: 0.1
        discount: 0.99
        noise: 0.1
        reward_scale: 0.2
      pruning:
        threshold: 0.1
  - algorithms: [dneat, dneat-prune, dneat-c]
    settings:
      mutation:
        step: 0.5
        weight_rate: 0.1
