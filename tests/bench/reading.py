"""Time and memory to load tickets of 45 words, in each format."""

import gzip
import shutil
import subprocess
import sys
import zipfile

from support.samples import (
    large_rows,
    write_json_array,
    write_json_lines,
    write_ods,
    write_parquet,
    write_rows,
)
from ticketlab.tui.exports import write_table

# The child reads its own peak: the one that wait4 gives starts at its parent's.
_LOAD = """
import re, sys, time
from ticketlab.core.reading.load import load_dataset
load_dataset(sys.argv[1])
peak = int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) / 1024
print(f"{time.process_time():.1f} CPU s, {peak:.0f} MB" + ", with torch" * ("torch" in sys.modules))
"""


def _write_gz(path, _rows):
    with path.with_suffix(".csv").open("rb") as plain, gzip.open(path, "wb", 1) as packed:
        shutil.copyfileobj(plain, packed)


def _write_zip(path, _rows):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(path.with_suffix(".csv"), "tickets.csv")


WRITERS = {
    "csv": write_rows,
    "gz": _write_gz,
    "zip": _write_zip,
    "jsonl": write_json_lines,
    "json": write_json_array,
    "parquet": write_parquet,
    "xlsx": lambda path, rows: write_table(path, ["text", "team"], rows),
    "ods": write_ods,
}


def load(file):
    command = [sys.executable, "-c", _LOAD, str(file)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def formats(scratch, counts=(50_000, 500_000)):
    for count in counts:
        rows = list(large_rows(count))
        for suffix, write in WRITERS.items():
            file = scratch / f"{count}.{suffix}"
            write(file, rows)
            print(f"{count:,} tickets, {suffix}: {load(file)}")
