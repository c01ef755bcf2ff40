"""What a run's figures mean."""
