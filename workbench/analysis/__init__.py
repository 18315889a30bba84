"""The one prover of statements about numbers."""
