# The comparison on Ant that docs/reproduction.md reports. It has the paper's population and
# warm-up, as ant-v4.yaml does, with fewer trials and evaluations.
task: ant-v4
algorithm: [neat, sa-neat, mbeann, mbeann-adaptive, sa-mbeann]
trials: 3
evaluations: 45000
seed: 28
