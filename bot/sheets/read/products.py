"""Turns lines into entries: one for each product in each colour, whatever its sizes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.sheets.read.cells import aliases_in, fold_tidy
from bot.sheets.read.lines import Line, without_size
from bot.shoot import limits
from bot.shoot.entries import Cell, Entry
from bot.shoot.errors import UserError
from bot.shoot.parsing.priors import parse_prior
from bot.shoot.text import shorten
from bot.stats.belief import Belief

_FRACTION = re.compile(r"0?[.,]\d+")


class Merged(NamedTuple):
    """What a sheet's lines come to."""

    entries: list[Entry]
    pictures: dict[int, Cell]  # By the entry's index.
    notes: list[str]


@dataclass(slots=True)
class _Product:
    """One product in one colour, and the sizes in which the sheet has listed it so far."""

    line: Line  # Its first, which later ones complete.
    prior: Belief | None
    name: bytes  # Folded, and without a size. As a str, one emoji would make it four times as big.
    sizes: set[str] | None = None  # Made at the second size, as most products never need it.
    aliases: dict[str, str] = field(default_factory=dict)  # By their folded form.

    def has_size(self, size: str) -> bool:
        if self.sizes is None:
            return size == self.line.size
        return size in self.sizes

    def add_size(self, size: str) -> None:
        if self.sizes is not None:
            self.sizes.add(size)
        elif size != self.line.size:
            self.sizes = {self.line.size, size}

    def add_aliases(self, aliases: Iterable[str]) -> None:
        for alias in aliases:
            self.aliases.setdefault(fold_tidy(alias), alias)

    def entry(self, code: str) -> Entry:
        line = self.line
        aliases: tuple[str, ...] = ()
        is_handle = line.code_is_handle
        if self.aliases:
            own = (fold_tidy(code), fold_tidy(line.code))
            aliases = tuple(alias for key, alias in self.aliases.items() if key not in own)
            is_handle = is_handle and fold_tidy(code) not in self.aliases  # It is a SKU as well.
        return Entry(
            line.name, code, line.colour, line.category, self.prior, aliases, line.image, is_handle
        )


class _Products:
    """The products of a sheet, built up a line at a time."""

    def __init__(self) -> None:
        # By code, name and colour. The name is left empty where there is a code.
        self._by_identity: dict[tuple[str, bytes, str], _Product] = {}
        self._latest_by_name_and_colour: dict[tuple[bytes, str], _Product] = {}

    def in_order(self) -> list[_Product]:
        return list(self._by_identity.values())

    def add(self, line: Line) -> None:
        """Starts a product, or adds a size to one. A `UserError` says why the line is neither."""
        _check(line)
        prior = _read_prior(line.prior) if line.prior else None
        name = fold_tidy(without_size(line.name, line.size)).encode()
        colour = fold_tidy(line.colour)
        code = fold_tidy(without_size(line.code, line.size))
        identity = (code, b"", colour) if code else ("", name, colour)
        product = self._by_identity.get(identity)
        if product and product.name != name and fold_tidy(line.code) != code:
            # AB-38 and AB-40 under two names only looked like sizes.
            identity = (fold_tidy(line.code), b"", colour)
            product = self._by_identity.get(identity)
        if product is None and _has_opaque_sku(line, code):
            product = self._namesake_lacking(line.size, name, colour)
        if product is None:
            product = _Product(line, prior, name)
            self._by_identity[identity] = product
            self._latest_by_name_and_colour[name, colour] = product
        else:
            _join(product, line, name)
            product.prior = product.prior or prior
        product.add_size(line.size)
        product.add_aliases(line.aliases)

    def _namesake_lacking(self, size: str, name: bytes, colour: str) -> _Product | None:
        """The latest product of this name, unless it has the size: then another begins here."""
        namesake = self._latest_by_name_and_colour.get((name, colour))
        if namesake and not namesake.has_size(size):
            return namesake
        return None


def merge_into_entries(lines: Iterable[Line]) -> Merged:
    """Sets the `skip_reason` of each line that is left out."""
    products = _Products()
    for line in lines:
        if line.skip_reason:
            continue
        try:
            products.add(line)
        except UserError as error:
            line.skip_reason = str(error)
    return _entries(products.in_order())


def _has_opaque_sku(line: Line, code_without_size: str) -> bool:
    """Whether the code is one size's SKU, and has no size in it to remove to get the product's."""
    if not line.size or not line.code_is_sku:
        return False
    return fold_tidy(line.code) == code_without_size


def _check(line: Line) -> None:
    if not line.name:
        raise UserError("It has no name.")
    for role in ("name", "code", "colour", "category", "prior"):
        if len(getattr(line, role)) > limits.NAME_CHARACTERS:
            raise UserError(f"Its {role} is longer than {limits.NAME_CHARACTERS} characters.")


def _read_prior(text: str) -> Belief | None:
    if _FRACTION.fullmatch(text):  # A spreadsheet stores 70% as 0.7.
        fraction = float(text.replace(",", "."))
        text = f"{fraction * 100:f}%"
    if not text.strip("-–—"):
        return None
    return parse_prior(text)


def _join(product: _Product, line: Line, name: bytes) -> None:
    first = product.line
    if name != product.name:
        raise UserError(
            f"Its code already belongs to “{shorten(first.name, 40)}” in row {first.row}."
        )
    has_new_alias = any(fold_tidy(alias) not in product.aliases for alias in line.aliases)
    if not line.size and not (line.code and has_new_alias):
        raise UserError(
            f"It repeats row {first.row}. If it is another item, give it its own code or colour."
        )
    if line.code != first.code:
        product.add_aliases(aliases_in(first.code) + aliases_in(line.code))
    if product.sizes is None and line.size != first.size:
        if line.name != first.name:
            first.name = without_size(first.name, first.size)
        if line.code != first.code:
            first.code = without_size(first.code, first.size)
    first.category = first.category or line.category
    first.image = first.image or line.image
    first.picture = first.picture or line.picture


def _entries(products: list[_Product]) -> Merged:
    """An item is known by its code, so colourways that share one get their colour added to it."""
    codes = [fold_tidy(product.line.code) for product in products]
    shared = {code for code, uses in Counter(codes).items() if code and uses > 1}
    taken = set(codes) - shared
    entries: list[Entry] = []
    pictures = {}
    extended_codes = []
    for product, folded in zip(products, codes, strict=True):
        line = product.line
        code = line.code
        if folded in shared:
            if line.colour:
                code = f"{code}-{line.colour}"
            if fold_tidy(code) in taken:
                line.skip_reason = f"Another item has the code “{shorten(code, 40)}”."
                continue
            taken.add(fold_tidy(code))
            if line.colour:
                extended_codes.append(code)
        if line.picture:
            pictures[len(entries)] = line.picture
        entries.append(product.entry(code))
        product.aliases.clear()  # In a large sheet, these take more memory than the entries.
    return Merged(entries, pictures, _notes(products, extended_codes))


def _notes(products: list[_Product], extended_codes: list[str]) -> list[str]:
    notes = []
    if extended_codes:
        example = extended_codes[0]
        notes.append(
            f"Colourways that share a code have their colour added to it, as in {example}."
        )
    if any(product.sizes for product in products):
        notes.append("The sizes of one product are one item.")
    return notes
