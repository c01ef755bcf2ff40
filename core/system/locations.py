"""Paths: ticketlab's own folders, and those that a user types."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return platformdirs.user_cache_path("ticketlab")


def data_folder() -> Path:
    return platformdirs.user_data_path("ticketlab")


def typed_path(text: str | Path) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's own raises on an unknown ~user
