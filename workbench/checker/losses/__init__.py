"""What the rules about losses and metrics are made of."""
