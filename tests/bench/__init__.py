"""`make bench`: ticketlab beside plain PyTorch, each in a process of its own."""
