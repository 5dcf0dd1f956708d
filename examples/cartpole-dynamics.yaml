# sa-mbeann on a learned simulator, with a tenth of the paper's budget. The Gaussian process
# in the same loop tells the gain of the model from that of the loop's settings.
task: cartpole-swingup
algorithm: sa-mbeann
sweep:
  surrogate.model: [dynamics, gaussian-process]
surrogate: {warm_up: 0, infill: 100, generations: 8, refit_every: 1, kappa: 0, stagnation: 2000}
mutation.min_step: 0.15 # So many generations would shrink the step to nothing.
trials: 15
evaluations: 2000
seed: 28
