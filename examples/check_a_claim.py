"""Check a textbook claim, and read the argument for it."""

import workbench as wb

result = wb.ask("vc({(x, y): a <= x <= b and c <= y <= d}) == 4")
print(result)
