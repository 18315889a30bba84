"""The functions and losses that are read as their formulas."""

LOSSES = {
    **{"hinge": "max(0, 1 - t)", "logistic": "log(1 + exp(-t))", "exponential": "exp(-t)"},
    **{"squared": "(1 - t)^2", "ramp": "clip(1 - t, 0, 1)"},
}
FORMULAS = {
    **LOSSES,
    **{"sigmoid": "1/(1 + exp(-t))", "relu": "max(0, t)", "softplus": "log(1 + exp(t))"},
    **{"log1p": "log(1 + t)", "log10": "log(t)/log(10)", "expm1": "exp(t) - 1", "logit": "log(t/(1 - t))"},
    **{"cot": "cos(t)/sin(t)", "sec": "1/cos(t)", "csc": "1/sin(t)"},
    **{"coth": "cosh(t)/sinh(t)", "sech": "1/cosh(t)", "csch": "1/sinh(t)"},
}
SYNONYMS = {
    **{"sgn": "sign", "choose": "binomial"},
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
# How many arguments each may take. `cdot` is the raised dot, a product of numbers or of vectors.
OF_VECTORS = {
    **dict.fromkeys(("softmax", "logsumexp", "argmax", "sorted", "sum", "prod"), (1,)),
    **{"dot": (2,), "cdot": (2,), "norm": (1, 2)},
}
# These are functions only before a bracket, since they have been the names of variables.
NEW_FUNCTIONS = {"entry", "sequence", "gamma"}
