"""The Guide tab, with the views that only it uses."""
