"""Check a textbook claim, read the argument for it, and save a certificate for a referee."""

import workbench as wb

result = wb.ask("vc({(x, y): a <= x <= b and c <= y <= d}) == 4")
print(result)

result.save_certificate("rectangles.json")
print(wb.verify_certificate("rectangles.json").reason)
