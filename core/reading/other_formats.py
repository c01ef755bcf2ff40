"""Saying what a file is, when it is not a format that ticketlab reads."""

import re
from pathlib import PurePath

from ticketlab.core.errors import LabError

_BY_SUFFIX = {
    suffix: kind
    for kind, suffixes in {
        "a PDF document": ".pdf",
        "a Word document": ".doc .docx .rtf",
        "an OpenDocument text": ".odt",
        "a presentation": ".ppt .pptx .odp",
        "a Numbers workbook": ".numbers",
        "a web page (HTML)": ".html .htm",
        "an XML file": ".xml .fods",
        "a YAML file": ".yaml .yml",
        "a Weka ARFF file": ".arff",
        "an SQL dump": ".sql",
        "a Python pickle": ".pkl .pickle",
        "a NumPy file": ".npy .npz",
        "an Arrow file": ".arrow .feather",
        "an R data file": ".rds .rda .rdata",
        "a file of e-mail": ".eml .mbox .msg .pst",
        "a tar archive": ".tar .tgz",
    }.items()
    for suffix in suffixes.split()
}
_BY_START = {
    r"<(!doctype html|html|table)[\s>]": "a web page (HTML)",
    r"<\?xml\s": "an XML file",
    r"\{\\rtf": "a Word document",
    r"version https://git-lfs\.": "a Git LFS pointer (git lfs pull fetches the data)",
}


def refusal(name: str, kind: str) -> LabError:
    return LabError(
        f"{name} is {kind}, which ticketlab does not read.\n"
        "It reads CSV, TSV, JSON, JSON Lines, xlsx, xls, ods and Parquet, also in a .gz or .zip."
    )


def refuse_other_format(name: str, start: bytes) -> None:
    """Reports that a program exports as .xls are often web pages, so the content counts too."""
    if kind := _BY_SUFFIX.get(PurePath(name).suffix.lower()):
        raise refusal(name, kind)
    text = start.decode("utf-8-sig", errors="replace").lstrip()
    for pattern, kind in _BY_START.items():
        if re.match(pattern, text, re.IGNORECASE):
            raise refusal(name, kind)


def refusal_by_type(name: str, mime_type: str | None) -> LabError:
    if mime_type in (None, "application/octet-stream"):
        return LabError(
            f"{name} is not text, nor any other format that ticketlab knows. "
            "If it is text after all, name its --encoding."
        )
    return refusal(name, f"a file of the type {mime_type}")
