"""Real terminals: starting, leaving, and what they cannot show."""
