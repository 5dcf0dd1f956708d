# MBEANN on Ant at other steps than the preset's 0.005, with the budget of ant-v4-short.yaml.
# Komura et al. give none, and pyMBEANN's Gym example has 0.05.
task: ant-v4
algorithm: mbeann
sweep:
  mutation.step: [0.002, 0.015, 0.05]
trials: 2
evaluations: 45000
seed: 28
