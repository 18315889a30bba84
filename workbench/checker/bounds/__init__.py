"""What the rules about induction and sample sizes are made of."""
