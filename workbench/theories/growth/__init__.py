"""The growth function of a class that is given by a formula."""
