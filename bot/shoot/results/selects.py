"""The list of files for the retoucher, and the items that have no file on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from os.path import splitext

from bot.shoot.model import Item
from bot.shoot.results.shots import SelectState, ShotResults
from bot.shoot.text import tidy

_WHY_NOT = {
    SelectState.TIED: "Shots are tied",
    SelectState.NONE: "Every shot that was judged was turned down",
    SelectState.NOT_JUDGED: "Not judged yet",
    SelectState.CHOSEN: "Slack gave no name for the file",
}


@dataclass(frozen=True, slots=True)
class Selects:
    """File names have no extension, so that a search for one also finds its raw file."""

    files: list[tuple[Item, str]]
    left_out: dict[str, list[Item]]  # by why

    @classmethod
    def of(cls, of_items: Iterable[ShotResults]) -> "Selects":
        files = []
        left_out: dict[str, list[Item]] = {}
        for results in of_items:
            if name := select_name(results):
                files.append((results.item, splitext(name)[0]))
            else:
                left_out.setdefault(why_no_select(results), []).append(results.item)
        return cls(files, left_out)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for _, name in self.files))

    @property
    def lines(self) -> str:
        return "".join(f"{name}\n" for name in self.names)

    @property
    def search(self) -> str:
        """For the search boxes of Lightroom and Capture One."""
        return ", ".join(self.names)


def select_name(results: ShotResults) -> str:
    """Empty unless one shot is chosen."""
    if results.select.state is not SelectState.CHOSEN:
        return ""
    return tidy(results.select.shots[0].shot.photo.name)


def why_no_select(results: ShotResults) -> str:
    return _WHY_NOT[results.select.state] if results.ranked else "No shots"
