"""How a router is trained. Read network.py, loop.py and stopping.py first."""
