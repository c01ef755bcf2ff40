"""The one kind of error that is the user's to mend."""


class LabError(Exception):
    """Bad input. The message names the cause and the remedy, and is shown as it is."""


def as_lab_error(error: LabError | MemoryError) -> LabError:
    if isinstance(error, LabError):
        return error
    return LabError("The machine is out of memory. Use fewer tickets, or a smaller router.")
