"""What comparisons are made of: statistics, baselines, executors and the results' cache."""
