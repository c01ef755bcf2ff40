"""From tickets and settings to all that a run needs before its first epoch."""
