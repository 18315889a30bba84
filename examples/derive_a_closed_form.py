"""Derive the calibration function of the exponential loss, and go on with it in SymPy and LaTeX."""

import sympy

import workbench as wb

t, eps = sympy.symbols("t eps")
result = wb.delta(sympy.exp(-t))
print(result)

print("Near 0 it is", sympy.series(result.value, eps, 0, 4))
print(result.latex())
