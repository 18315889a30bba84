"""What the rules about inequalities are made of."""
