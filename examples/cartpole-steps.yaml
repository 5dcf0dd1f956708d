# The baselines of cartpole-swingup.yaml at other steps than the preset's 0.5.
# Komura et al. give none, and pyMBEANN's Gym example has 0.05.
task: cartpole-swingup
algorithm: [mbeann, neat]
sweep:
  mutation.step: [0.05, 0.15, 1.5]
trials: 15
seed: 28
