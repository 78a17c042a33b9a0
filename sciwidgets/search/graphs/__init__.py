"""How papers, and the values in them, are linked."""
