"""A student's own code: the exercises, their checks, and training it in a process of its own."""
