"""Laws about all classes: proofs from the theorems of every theory, and counterexamples."""
