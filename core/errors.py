"""The one kind of error that is the user's to mend."""


class LabError(Exception):
    """Bad input. The message names the cause and the remedy, and is shown as it is."""
