"""Public ticket sets, downloaded only when the user asks. Nothing else here goes online."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ticketlab.core.errors import LabError
from ticketlab.core.system.locations import cache_folder

MIRROR_VARIABLE = "TICKETLAB_MIRROR"


@dataclass(frozen=True)
class PublicSet:
    name: str
    credit: str
    address: str
    sums: dict[str, str]  # file name -> SHA-256

    @property
    def folder(self) -> Path:
        return cache_folder() / self.name

    @property
    def downloaded(self) -> bool:
        return all(os.path.isfile(self.folder / file) for file in self.sums)  # noqa: PTH113 - must not raise

    def download(self, progress_bar: Any = False) -> None:
        """Fetch the files that are missing or damaged. `progress_bar` is as pooch wants it."""
        import pooch  # noqa: PLC0415 - loads requests, which only a download needs

        mirror = os.environ.get(MIRROR_VARIABLE)
        address = f"{mirror.rstrip('/')}/{self.name}/" if mirror else self.address
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unwritable(error) from None
        pooch.get_logger().setLevel("ERROR")
        downloader = pooch.HTTPDownloader(progressbar=progress_bar, timeout=20, chunk_size=2**16)
        for file, sha256 in self.sums.items():
            try:
                # pooch writes to a temporary file, and renames it only if its sum is right.
                pooch.retrieve(address + file, sha256, file, self.folder, downloader=downloader)
            except (OSError, ValueError) as error:
                raise self._failure(address + file, error) from None
            # That temporary file is private, but a web server must be able to read a mirror.
            with suppress(PermissionError):  # another user's file
                (self.folder / file).chmod(self.folder.stat().st_mode & 0o666)

    def _failure(self, address: str, error: Exception) -> LabError:
        if isinstance(error, OSError) and not hasattr(error, "response"):  # so not from requests
            return self._unwritable(error)
        remedy = f"Try again, or set {MIRROR_VARIABLE} to a web folder that holds {self.name}/."
        if "SHA256" in str(error):
            cause = "it is not the published file (its SHA-256 sum differs)"
        elif (response := getattr(error, "response", None)) is not None:
            cause = f"the server answered {response.status_code} {response.reason}"
        elif isinstance(error, ValueError):
            cause = "that is not a web address"
            remedy = f"Set {MIRROR_VARIABLE} to one such as https://example.org/tickets."
        elif "NameResolutionError" in str(error):
            cause = "no server of that name was found: the name is wrong, or there is no network"
        else:
            cause = f"no connection ({type(error).__name__})"
        return LabError(f"Could not get {address}: {cause}.\n{remedy}")

    def _unwritable(self, error: OSError) -> LabError:
        return LabError(
            f"Cannot write to the cache, {self.folder}: {error.strerror or 'Permission denied'}.\n"
            "Mend that, or set XDG_CACHE_HOME to a folder of your own."
        )


PUBLIC_SETS = {
    public.name: public
    for public in (
        PublicSet(
            "larkfield",
            "Larkfield tickets by Nextia Learning, CC0 1.0. Written and labelled by models.",
            "https://raw.githubusercontent.com/usmanahmed99/nextia-learning-labs/main/C06/data/",
            {
                "train.csv": "98487169346f8b0d9bc55a3844849ab95d012b75f01d7083605a6a1cea57aa39",
                "valid.csv": "f0c7bfa75e75837cdaf891ac8d007a78a018ba8e3488155cf43f2c6a34a064c8",
                "test.csv": "f373f402bcc9742cdcf8829720710a97b7a1dce5d8e34aaa88d03e7e49a5404e",
                "split_manifest.json": (
                    "d043cf720697054fb16e6cfff72ecb49b471d75038308ad5836779a0dd0bf8a5"
                ),
            },
        ),
        PublicSet(
            "banking77",
            "Banking77 by Casanueva, Temčinas, Gerz, Henderson and Vulić (PolyAI), 2020, "
            "CC BY 4.0.",
            "https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/"
            "57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/",
            {
                "train.csv": "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
                "test.csv": "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
            },
        ),
    )
}
