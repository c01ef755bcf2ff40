"""Figures in, Rich renderables out. The lab and the subcommands show the same ones."""
