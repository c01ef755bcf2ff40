"""The Tickets tab, with the views that only it uses."""
