"""The ranking by group, by round and by category."""

from collections.abc import Sequence

from bot.shoot.covers import Cover, cover
from bot.shoot.results.counts import Result
from bot.shoot.results.figures import count
from bot.shoot.results.splits import Split
from bot.shoot.results.standings import Standings
from bot.shoot.text import shorten
from bot.views.blocks import Line, Links, View, bold, note, rows_with_covers, text
from bot.views.item import flag, liked
from bot.views.lists import heading
from bot.views.ranking import SEALED

_ROWS = 10
_ROUNDS = 4
_CATEGORIES = 12
_LEADERS = 3
_BLIND = (
    "A blind round is split only by its votes on cards, only where five or more of every group "
    "voted, and only while the groups are as they were at the reveal."
)


def groups(links: Links, standings: Standings, splits: Sequence[Split]) -> View:
    shoot = standings.shoot
    if not shoot.groups:
        return text(["There are no groups yet. Try ", links.command("group client @name @name")])

    def row(split: Split) -> tuple[Line, Cover | None]:
        parts = [f"{shorten(name, 30)} {liked(*votes)}" for name, votes in split.people.items()]
        words = ", ".join(parts)
        line: Line = [links.item(shoot, split.item), f"\n{words[:1].upper()}{words[1:]}"]
        return line, cover(split.item)

    by_number = {split.item.number: split for split in splits if split.people}
    in_order = [by_number[number] for number in standings.order if number in by_number]
    disputed = sorted((each for each in in_order if each.is_disputed), key=lambda each: each.chance)
    undisputed = [split for split in in_order if not split.is_disputed]
    opposed = [split for split in undisputed if split.is_opposed]
    others = [split for split in undisputed if not split.is_opposed]
    view = text(heading(shoot, "By group"), None if in_order else "No votes to show yet.")
    if others and not disputed and not opposed:
        view += text("No item shows a disagreement beyond chance.")
    sections = {
        "They disagree beyond chance": disputed,
        "They disagree, on too few votes to be sure": opposed,
        "The rest, best first" if disputed or opposed else "Best first": others,
    }
    for title, section in sections.items():
        view += _section(title, [row(split) for split in section[:_ROWS]], len(section))
    has_blind = any(round.blind for round in shoot.rounds)
    return view + note(
        "Each figure is how many people in that group liked it.",
        "Up to one item in twenty can look disputed by chance." if disputed else None,
        _BLIND if has_blind else None,
    )


def rounds(links: Links, standings: Standings) -> View:
    shoot = standings.shoot
    if shoot.round == 1:
        return text(["There is only one round so far. An owner can type ", links.command("round")])

    def row(result: Result) -> tuple[Line, Cover | None]:
        voted = sorted(result.counts.rounds.items())[-_ROUNDS:]
        steps = [f"{shoot.round_name(round)} {liked(*votes.plain)}" for round, votes in voted]
        details = " · ".join(filter(None, [" → ".join(steps), flag(result)]))
        return [links.item(shoot, result.item), f"\n{details}"], cover(result.item)

    by_number = {result.item.number: result for result in standings.results if result.is_rated}
    in_order = [by_number[number] for number in standings.order if number in by_number]
    changed = {result.item.number: result for result in in_order if result.changed_in}
    moved = list(changed.values())
    others = [result for result in in_order if result.item.number not in changed]
    view = text(heading(shoot, "By round", with_round=False))
    view += _section("Moved beyond chance", [row(result) for result in moved[:_ROWS]], len(moved))
    if not moved:
        view += text("Nothing moved beyond chance." if others else "No votes to show yet.")
    view += _section(
        "The rest, best first" if moved else "Best first",
        [row(result) for result in others[:_ROWS]],
        len(others),
    )
    return view + note(SEALED if shoot.sealed else None)


def categories(links: Links, standings: Standings) -> View:
    shoot = standings.shoot
    if not any(shoot.categories):
        return text(["No item has a category yet. Try ", links.command("category 1 Bras")])
    view = text(heading(shoot, "By category"))
    for items in list(shoot.categories.values())[:_CATEGORIES]:
        own = standings.only({item.number for item in items})
        results = {result.item.number: result for result in own.contenders if result.is_rated}
        sure, tied, _ = own.shortlist(_LEADERS)
        lines: list[Line] = []
        for number in [each for each in sure + tied if each in results][:_ROWS]:
            mark = " (tie)" if own.is_tied(number) else ""
            votes = liked(*results[number].counts.total.plain)
            lines.append([links.item(shoot, results[number].item), f" · {votes} liked it{mark}"])
        name = shorten(items[0].category, 60) or "No category"
        view += text([bold(name), f" · {count(len(items), 'item')}"], *lines or ["No votes yet."])
    left_out = len(shoot.categories) - _CATEGORIES
    return view + note(
        f"Left out: {count(left_out, 'category', 'categories')}." if left_out > 0 else None,
        "Name one after top to see its chances.",
        SEALED if shoot.sealed else None,
    )


def _section(title: str, rows: Sequence[tuple[Line, Cover | None]], total: int) -> View:
    if not rows:
        return []
    more = f"… and {total - len(rows):,} more" if total > len(rows) else ""
    return rows_with_covers([([bold(title)], None), *rows, (more, None)])
