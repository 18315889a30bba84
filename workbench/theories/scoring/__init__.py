"""Best scores, links and proper losses: what a loss tells of the probabilities."""
