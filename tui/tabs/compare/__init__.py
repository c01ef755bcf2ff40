"""The Compare tab, with the views that only it uses."""
