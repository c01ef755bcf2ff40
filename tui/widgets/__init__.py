"""Parts that the tabs and dialogs share."""
