"""Turns lines into entries: one for each product in each colour, whatever its sizes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.sheets.lines import Line, sizeless
from bot.shoot import limits
from bot.shoot.entries import Entry
from bot.shoot.errors import UserError
from bot.shoot.priors import parse_prior
from bot.shoot.text import fold, shorten
from bot.stats.belief import Belief

_FRACTION = re.compile(r"0?[.,]\d+")


@dataclass(slots=True)
class _Product:
    line: Line  # Its first, which later ones complete.
    prior: Belief | None
    name: str  # Folded, and without a size.
    sizes: set[str] = field(default_factory=set)


def gather(lines: Iterable[Line]) -> tuple[list[Entry], list[str]]:
    """The entries, and notes on them. Sets the fault of each line that is left out."""
    products: dict[tuple[str, str, str], _Product] = {}
    latest: dict[tuple[str, str], _Product] = {}
    for line in lines:
        try:
            if not line.fault:
                _add(line, products, latest)
        except UserError as error:
            line.fault = str(error)
    return _entries(list(products.values()))


def _add(line: Line, products: dict[tuple[str, str, str], _Product], latest: dict[tuple[str, str], _Product]) -> None:
    _check(line)
    prior = _read_prior(line.prior)
    name, colour = fold(sizeless(line.name, line.size)), line.colour and fold(line.colour)
    code = line.code and fold(sizeless(line.code, line.size))
    identity = (code, "" if code else name, colour)
    product = products.get(identity)
    if product and product.name != name and fold(line.code) != code:
        # AB-38 and AB-40 under two names only looked like sizes.
        identity = (fold(line.code), "", colour)
        product = products.get(identity)
    if product is None and line.size and line.code_is_sku and fold(line.code) == code:
        # SKUs may say nothing of their product. Its namesake begins where a size comes round again.
        namesake = latest.get((name, colour))
        product = namesake if namesake and line.size not in namesake.sizes else None
    if product is None:
        product = products[identity] = latest[name, colour] = _Product(line, prior, name)
    else:
        _join(product, line, name)
        product.prior = product.prior or prior
    product.sizes.add(line.size)


def _check(line: Line) -> None:
    if not line.name:
        raise UserError("It has no name.")
    for role in ("name", "code", "colour", "category", "prior"):
        if len(getattr(line, role)) > limits.NAME_CHARACTERS:
            raise UserError(f"Its {role} is longer than {limits.NAME_CHARACTERS} characters.")


def _read_prior(text: str) -> Belief | None:
    if _FRACTION.fullmatch(text):  # A spreadsheet stores 70% as 0.7.
        text = f"{float(text.replace(',', '.')) * 100:f}%"
    return parse_prior(text) if text.strip("-–—") else None


def _join(product: _Product, line: Line, name: str) -> None:
    first = product.line
    if name != product.name:
        raise UserError(f"Its code already belongs to “{shorten(first.name, 40)}” in row {first.row}.")
    if not line.size:
        raise UserError(f"It repeats row {first.row}. If it is another item, give it its own code or colour.")
    if len(product.sizes) == 1 and line.size not in product.sizes:
        if line.name != first.name:
            first.name = sizeless(first.name, first.size)
        if line.code != first.code:
            first.code = sizeless(first.code, first.size)
    first.category = first.category or line.category


def _entries(products: list[_Product]) -> tuple[list[Entry], list[str]]:
    """The bot knows an item by its code, so colourways that share one each get their colour added to it."""
    codes = [product.line.code and fold(product.line.code) for product in products]
    shared = {code for code, uses in Counter(codes).items() if code and uses > 1}
    taken, entries, renamed = set(codes) - shared, [], []
    for product, folded in zip(products, codes, strict=True):
        line, code = product.line, product.line.code
        if folded in shared:
            code = f"{code}-{line.colour}" if line.colour else code
            if fold(code) in taken:
                line.fault = f"Another item has the code “{shorten(code, 40)}”."
                continue
            taken.add(fold(code))
            renamed += [code] if line.colour else []
        entries.append(Entry(line.name, code, line.colour, line.category, product.prior))
    notes = [f"Colourways that share a code have their colour added to it, as in {code}." for code in renamed[:1]]
    if any(len(product.sizes) > 1 for product in products):
        notes.append("The sizes of one product are one item.")
    return entries, notes
