"""The Augment tab, with the views that only it uses."""
