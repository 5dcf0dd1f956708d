# Komura et al.'s comparison on HalfCheetah. Their four methods are joined by mbeann-adaptive,
# which tells the gain of the self-adaptive step from that of the surrogate.
# The task's preset holds the paper's settings: `evolane init halfcheetah-v4` shows them.
task: halfcheetah-v4
algorithm: [neat, sa-neat, mbeann, mbeann-adaptive, sa-mbeann]
trials: 15
seed: 28
