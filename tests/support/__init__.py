"""What the tests, the benchmarks and the screenshot share."""
