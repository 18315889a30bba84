"""Functions of one variable with parameters: their pieces, their infima, and proofs of lower bounds."""
