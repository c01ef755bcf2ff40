"""What opens over the lab when the user asks for it."""
