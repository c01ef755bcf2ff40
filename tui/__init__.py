"""Everything that a terminal sees."""
