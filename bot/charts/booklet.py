"""A PDF in the shape of a phone's screen. booklet.typ lays it out, and Typst sets it."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.charts.photos import Jpeg

LARGE_PHOTO = (720, 960)
SMALL_PHOTO = (360, 400)
_TEMPLATE = Path(__file__).with_name("booklet.typ")
_SCRIPT = Path(__file__).with_name("booklet_process.py")
_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Entry:
    """An item in a booklet: a tile if it has a picture, and otherwise a line in a list."""

    name: str
    details: str
    jpeg: Jpeg | None
    votes: str = ""
    remark: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    """Entries, or a sentence, under a heading. It is left out if it has neither."""

    heading: str
    entries: Sequence[Entry] = ()
    columns: int = 2
    sentence: str = ""


@dataclass(frozen=True, slots=True)
class Booklet:
    """A first page that can be sent alone, and grows to hold its sections. Then any others."""

    label: str
    title: str
    lines: Sequence[str]
    first_page: Sequence[Section]
    later_pages: Sequence[Section] = ()


def draw_booklet(booklet: Booklet) -> bytes:
    """Words reach the template as JSON strings, which Typst never reads as markup."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        content = json.dumps(asdict(booklet), default=partial(_save, folder=folder))
        template = shutil.copy(_TEMPLATE, folder)
        command = [sys.executable, "-P", str(_SCRIPT), template]
        return subprocess.check_output(command, input=content.encode(), timeout=_SECONDS)


def _save(jpeg: bytes, folder: Path) -> str:
    """Returns the name by which the template finds it."""
    name = f"{sha256(jpeg).hexdigest()}.jpg"
    (folder / name).write_bytes(jpeg)
    return name
