"""Compile results as a paper would."""

import shutil
import subprocess

HAS_PDFLATEX = bool(shutil.which("pdflatex"))


def compile_latex(parts, folder):
    """Write a.pdf in the folder, or fail with the end of the log."""
    head = r"\documentclass{article}\usepackage{amsmath,amssymb,tikz}\begin{document}"
    (folder / "a.tex").write_text("\n\n".join((head, *parts, r"\end{document}")), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    compiled = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert compiled.returncode == 0, compiled.stdout[-2000:]
