"""Results, and the files that they are saved in."""
