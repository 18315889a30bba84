"""More measures of a class: of functions, of teaching, and of its size in other senses."""
