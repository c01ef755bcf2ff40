"""The bundled tickets. README.md in this folder is their card."""

from pathlib import Path

FOLDER = Path(__file__).parent
