"""From text and files to explicit terms."""
