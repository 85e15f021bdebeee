"""The manual, which Help opens offline."""

from pathlib import Path

FOLDER = Path(__file__).parent
