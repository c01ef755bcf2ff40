"""The Code tab: a student writes the cures in PyTorch, and the lab checks them."""
