"""A convex loss that looks harmless is not calibrated. Find the point where it fails, and draw it."""

import workbench as wb

result = wb.calibrated("max(0, 1 - t, 1 - 2*t)")
print(result)

witness = result.witness
print(f"At P(Y = 1) = {witness['eta']}, the best score is {witness['score']}.")
result.plot("counterexample.svg")
