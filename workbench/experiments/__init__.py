"""Estimators and simulations. They are heuristics, and prove nothing."""

from .margin import MarginClassifier
from .utility import UtilityBFGS, UtilityGD

__all__ = ["MarginClassifier", "UtilityBFGS", "UtilityGD"]
