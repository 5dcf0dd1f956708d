model Tank "A water heater with a flow through it, whose element must not get too hot"
  parameter Real mass(unit = "kg", min = 1) = 40 "Water in the tank";
  parameter Real transfer(unit = "W/K") = 500 "Heat transfer from the element to the water";
  parameter Real lag(unit = "s") = 25 "Time constant of the sensor";

  input Real power(unit = "W", min = 0, max = 30000, start = 0) "Power of the element";
  input Real demand(unit = "kg/s", min = 0, start = 0.05) "Hot water drawn";
  input Real inlet(unit = "K", start = 288) "Temperature of the cold water";

  output Real sensor(unit = "K", start = 300, fixed = true) "Measured temperature of the water";
  output Real element(unit = "K", start = 300, fixed = true) "Temperature of the element";
  Real water(unit = "K", start = 300, fixed = true) "Temperature of the water";
protected
  constant Real specificHeat(unit = "J/(kg.K)") = 4186;
  constant Real elementCapacity(unit = "J/K") = 2000;
equation
  elementCapacity*der(element) = power - transfer*(element - water);
  mass*specificHeat*der(water) = transfer*(element - water) - demand*specificHeat*(water - inlet);
  lag*der(sensor) = water - sensor;
end Tank;
