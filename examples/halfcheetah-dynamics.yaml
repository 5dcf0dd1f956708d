# sa-mbeann on a learned simulator, with 2,400 evaluations. The Gaussian process
# in the same loop tells the gain of the model from that of the loop's settings.
task: halfcheetah-v4
algorithm: sa-mbeann
sweep:
  surrogate.model: [dynamics, gaussian-process]
surrogate: {warm_up: 0, infill: 50, refit_every: 2, kappa: 0, stagnation: 2400, horizon: 150}
mutation.min_step: 0.005 # So many rounds would shrink the step to nothing.
trials: 15
evaluations: 2400
seed: 28
