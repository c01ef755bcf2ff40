"""From tickets to numbers."""
