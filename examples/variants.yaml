# A study: does a small population pay, and at which mutation step?
# Two labelled variants times three steps make six variants of 10 trials each.
#
#   evolane run examples/variants.yaml --name study
#   evolane report study --out study-report
task: cartpole-swingup
algorithm: mbeann
trials: 10
evaluations: 4000
variants:
  - label: small
    population: 50
    mbeann.tournament: 5
  - label: large
    population: 200
    mbeann.tournament: 20
sweep:
  mutation.step: [0.1, 0.5, 2]
