"""The Train tab, with the views that only it uses."""
