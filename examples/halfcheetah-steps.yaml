# The baselines of halfcheetah-v4.yaml at other steps than the preset's 0.01.
# Komura et al. give none, and pyMBEANN's Gym example has 0.05.
task: halfcheetah-v4
variants:
  - {label: mbeann 0.005, algorithm: mbeann, mutation.step: 0.005}
  - {label: mbeann 0.02, algorithm: mbeann, mutation.step: 0.02}
  - {label: mbeann 0.05, algorithm: mbeann, mutation.step: 0.05}
  - {label: neat 0.02, algorithm: neat, mutation.step: 0.02}
  - {label: neat 0.05, algorithm: neat, mutation.step: 0.05}
trials: 8
seed: 28
