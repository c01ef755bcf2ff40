"""The Dropout tab, with the views that only it uses."""
