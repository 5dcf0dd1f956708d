# How well each model ranks a generation that it has not seen. An infill of the whole
# population screens nothing out, so this is mbeann-adaptive with a prediction for each genome.
task: halfcheetah-v4
algorithm: sa-mbeann
variants:
  - {label: paper}
  - {label: paper 4 seeds, shared_seeds: 4}
  - {label: paper 1 seed, shared_seeds: 1}
  - {label: dynamics, surrogate.model: dynamics}
surrogate: {warm_up: 2, infill: 200, generations: 1, refit_every: 1, stagnation: 2000, fixed_rounds: false}
trials: 15
evaluations: 2000
held_out: 0
final: 0
seed: 28
