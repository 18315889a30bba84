"""`python -m workbench`."""

from .cli import main

main(prog_name="workbench")
