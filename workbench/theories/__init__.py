"""One folder for each subject: its `theory.md`, its trusted `procedures/`, and its methods."""

from ..checker.theory import install
from .library import LIBRARY

install(LIBRARY)
