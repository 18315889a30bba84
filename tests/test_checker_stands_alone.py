import subprocess
import sys
from pathlib import Path

SCRIPT = """
import sys, pytest
sys.modules.update(z3=None, sympy=None)
sys.exit(pytest.main([sys.argv[1], "-q", "-p", "no:cacheprovider", "-k", "not harmless_edits"]))
"""


def test_the_checker_passes_without_solvers_and_without_asserts():
    folder = Path(__file__).parent / "checker"
    run = subprocess.run([sys.executable, "-O", "-c", SCRIPT, folder], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
