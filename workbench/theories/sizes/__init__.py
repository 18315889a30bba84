"""Classes with a free size: every dimension d, every number k of parts."""
