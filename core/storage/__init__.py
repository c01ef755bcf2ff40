"""Runs on disk. saved/README.md describes the format."""
