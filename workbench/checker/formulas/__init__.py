"""What the rules about classes given by formulas are made of."""
