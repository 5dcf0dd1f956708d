"""Plain PI controllers for two of the plants: no derivative, and no weight on the set point."""

from pid import PID, Loops

ThermostatPI = Loops(PID(697, 48.4, 0, 0, 1, 875 / 3000, high=3000))
PressurePI = Loops(PID(7.31e-6, 25.4, 0, 0, 1, 0.4, high=1))
