"""The product exports of Shopify, WooCommerce and Magento. All the variants of a product are one item."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from bot.sheets.columns import Layout
from bot.sheets.grid import Row
from bot.sheets.headers import ranks
from bot.sheets.lines import Line, line_of

_WOOCOMMERCE_TYPE = re.compile(r"(?:simple|variable|variation|grouped|external)\b")
_MAGENTO_SKU = re.compile(r"(?:^|[|,])sku=([^,|]+)")
_MAGENTO_COLOUR = re.compile(r'(?:^|,)colou?r="?([^,"]+)')


@dataclass(frozen=True, slots=True)
class Shop:
    name: str
    columns: dict[str, int | None]  # Where its headers would be misread, or are ambiguous.
    read_lines: Callable[[Layout, Mapping[str, int]], Iterator[Line]]


def find_shop(layout: Layout) -> Shop | None:
    handle, title = layout.find("URL handle", "Handle"), layout.find("Title")
    # A bag has a handle too, so it takes a third header to be sure.
    if None not in (handle, title, layout.find("URL handle", "Option1 name", "Variant SKU", "Body (HTML)")):
        categories = (layout.find(each) for each in ("Type", "Custom product type", "Product category"))
        category = next((column for column in categories if layout.sample(column)), None)
        known = {"name": title, "code": handle, "category": category, "colour": None}
        return Shop("Shopify", known, _shopify)
    if layout.find("attribute_set_code", "_attribute_set", "configurable_variations") is not None:
        known = {"code": layout.find("sku"), "category": layout.find("categories", "_category")}
        return Shop("Magento", known, _magento)
    # WooCommerce translates its headers, but not the types of product.
    types = layout.sample(layout.find("Type", "Typ", "Tipo"))
    if types and all(map(_WOOCOMMERCE_TYPE.match, types)):
        known = {
            "code": layout.find("SKU", "UGS", "Artikelnummer", "COD"),
            "category": layout.find("Categories", "Kategorien", "Categorías", "Categorie"),
        }
        return Shop("WooCommerce", known, _woocommerce)
    return None


def _shopify(layout: Layout, columns: Mapping[str, int]) -> Iterator[Line]:
    """A product's first row has its title and names its options. Its other rows have the same handle."""
    options = [(layout.find(f"Option{n} name"), layout.find(f"Option{n} value")) for n in (1, 2, 3)]
    for line, rows in _by_code(layout, columns):
        if (column := _colour_column(rows, options)) is not None:
            colours = {row.text(column) for row in rows} - {""}
            line.colour = line.colour or (colours.pop() if len(colours) == 1 else "")
        line.category = _leaf(line.category, ">")
        yield line


def _woocommerce(layout: Layout, columns: Mapping[str, int]) -> Iterator[Line]:
    """A variation has a row of its own, which names its parent by SKU or as id:44."""
    kind, number, parent = layout.find("Type", "Typ", "Tipo"), layout.find("ID"), layout.find("Parent")
    options = [(layout.find(f"Attribute {n} name"), layout.find(f"Attribute {n} value(s)")) for n in range(1, 6)]
    products = {row.text(columns.get("code")) for row in layout.rows}
    products |= {f"id:{row.text(number)}" for row in layout.rows} | {""}
    for row in layout.rows:
        line = line_of(layout, columns, row)
        if row.text(kind).startswith("variation"):
            if row.text(parent) in products:
                continue
            line.fault = "It is a variation of a product that is not in the file."
        if not line.code and row.text(number):
            line.code = f"id:{row.text(number)}"
        colours = row.text(_colour_column([row], options))
        line.colour = line.colour or ("" if "," in colours else colours)
        line.category = _leaf(re.split(r"(?<!\\),", line.category)[0], ">").replace("\\,", ",")
        yield line


def _magento(layout: Layout, columns: Mapping[str, int]) -> Iterator[Line]:
    """A variant is a product that a configurable one lists. Store views repeat a SKU to translate it."""
    variations, children = layout.find("configurable_variations"), layout.find("_super_products_sku")
    variants = {sku for row in layout.rows for sku in _MAGENTO_SKU.findall(row.text(variations))}
    variants |= {row.text(children) for row in layout.rows} - {""}
    view, attributes = layout.find("store_view_code", "_store"), layout.find("additional_attributes")
    for line, rows in _by_code(layout, columns):
        default = next((row for row in rows if not row.text(view)), rows[0])
        # Magento 1 continues a product on rows that have neither SKU nor name.
        if line.code not in variants and (line.code or (line.name and not default.text(view))):
            line = line_of(layout, columns, default)
            if not line.colour and (colour := _MAGENTO_COLOUR.search(default.text(attributes))):
                line.colour = colour[1].strip()
            line.category = _leaf(max(line.category.split(","), key=lambda path: path.count("/")), "/")
            yield line


def _by_code(layout: Layout, columns: Mapping[str, int]) -> Iterator[tuple[Line, list[Row]]]:
    """Each product's first named line, and all its rows."""
    products = defaultdict[str | int, list[Row]](list)
    for row in layout.rows:
        products[row.text(columns.get("code")) or row.number].append(row)
    for rows in products.values():
        named = next((row for row in rows if row.text(columns["name"])), rows[0])
        yield line_of(layout, columns, named), rows


def _colour_column(rows: list[Row], options: list[tuple[int | None, int | None]]) -> int | None:
    """The column with the values of the option that is called Colour."""
    for name, value in options:
        if any("colour" in ranks(text) for row in rows if (text := row.text(name))):
            return value
    return None


def _leaf(path: str, separator: str) -> str:
    return path.rpartition(separator)[2].strip()
