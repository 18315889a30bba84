"""What every answer trusts. It knows no learning theory, and imports nothing else of the workbench."""
