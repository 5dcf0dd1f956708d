# Komura et al.'s comparison on CartPole. Their four methods are joined by mbeann-adaptive,
# which tells the gain of the self-adaptive step from that of the surrogate.
# The task's preset holds the paper's settings: `evolane init cartpole-swingup` shows them.
task: cartpole-swingup
algorithm: [neat, sa-neat, mbeann, mbeann-adaptive, sa-mbeann]
trials: 15
seed: 28
