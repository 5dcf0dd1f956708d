# evolane run examples/logs/heater.yaml
# heater.csv is from: python examples/process/record.py deadtime heater.csv --seed 9
task: logs
options:
  files: [heater.csv]
  max_steps: 200
  action: {power: [0, 300]}
  observation: [temperature, set_point]
  reward: -abs(temperature - set_point)
set_points: {temperature: set_point}
