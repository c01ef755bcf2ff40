"""Train mode and eval mode, as two tabs name them."""

from rich.text import Text

NO_ROUTER = "There is no router to ask yet: `space` trains an epoch."


def mode_name(train_mode: bool) -> Text:
    return Text("TRAIN mode", "bad") if train_mode else Text("EVAL mode", "good")
