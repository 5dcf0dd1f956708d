# sa-mbeann on a learned simulator, with about a tenth of the budget. The Gaussian process
# in the same loop tells the gain of the model from that of the loop's settings.
task: halfcheetah-v4
algorithm: sa-mbeann
variants:
  - {label: dynamics, surrogate.model: dynamics}
  - label: paper in that loop
    surrogate: {warm_up: 2, infill: 20, stagnation: 2000, generations: 1, kappa: 0, refit_every: 5, fixed_rounds: true}
trials: 15
evaluations: 2400
seed: 28
