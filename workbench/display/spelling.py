"""How options and long fractions are spelt, in plain text and in print alike."""

from fractions import Fraction

from ..checker.printer import digits

# The words before and after the value of an option of a loss.
CLAUSES = {
    **{"classes": ("for ", " classes"), "dimension": ("with scores of dimension ", "")},
    **{"subject_to": ("subject to ", ""), "assuming": ("assuming ", ""), "scores": ("on scores up to ", "")},
    **{"cost": ("at the cost ", ""), "threshold": ("with the threshold ", ""), "top": ("for the top ", "")},
    **{"negative": ("with ", " on negative examples"), "predict": ("with the rule ", "")},
    **{"robust": ("against pushes of radius ", ""), "min_norm": ("at norms from ", "")},
    **{"target": ("against the costs ", ""), "metric": ("for the metric ", "")},
}
_MOST_PLACES = 40


def decimal(value: Fraction, least_denominator: int = 1000) -> str:
    """A number with an end to its decimals, which read better than a long fraction. Or else nothing."""
    if value.denominator < least_denominator or 10**_MOST_PLACES % value.denominator:
        return ""
    whole, places = divmod(int(abs(value) * 10**_MOST_PLACES), 10**_MOST_PLACES)
    return f"{'-' * (value < 0)}{digits(whole)}.{places:0{_MOST_PLACES}}".rstrip("0")
