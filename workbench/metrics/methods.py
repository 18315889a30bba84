"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "linear_fractional": ("forms:linear_fractional",),
    "best_threshold": ("forms:best_threshold",),
    "best_utility": ("classifiers:best_utility",),
    "surrogate_utility": ("supremum:surrogate_utility",),
    "surrogate_signs": ("properties:signs",),
    "surrogate_below": ("properties:below",),
    "surrogate_quasiconcave": ("properties:quasiconcave",),
    "calibrated": ("questions:calibrated",),
}
