"""The untrusted search that all subjects share: the scheduler and the one prover."""
