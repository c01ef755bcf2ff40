"""Tickets, the router, its training and its stored runs: the lab without a terminal."""
