"""Terms, their grammar and printers, and how a user's text is read."""
