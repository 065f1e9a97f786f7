"""The ranking, and comparisons."""

from collections.abc import Sequence

from bot.shoot import limits
from bot.shoot.covers import cover
from bot.shoot.model import Shoot, Swap
from bot.shoot.results.figures import chance, in_a_hundred
from bot.shoot.results.standings import Ranking, Standing
from bot.stats.decision import Verdict
from bot.views.blocks import (
    Line,
    Links,
    Span,
    View,
    beside_cover,
    bold,
    cover_image,
    divider,
    note,
    text,
)
from bot.views.item import flag, how_liked, mean, people, tallied, unnamed
from bot.views.lists import PAGE, heading

MOST_ROWS = 20  # with a photo and small print each. A longer list has a line an item
SEALED = "Blind votes are left out until the reveal."
CUT = "Cut in an earlier round"
_SWAPS_SHOWN = 6
_LEARNED = "Means and chances are adjusted for how all the items here have fared."
_POINT = "A point is one more thumb up in a hundred."


def shown_rows(ranking: Ranking) -> list[Standing]:
    return ranking.rated[: min(max(ranking.k + 2, 10), MOST_ROWS)]


def goal(ranking: Ranking) -> str:
    if ranking.cap:
        return "being picked"
    return "being best" if ranking.k == 1 else f"the top {ranking.k}"


def odds(ranking: Ranking, standing: Standing) -> str:
    return f"{chance(standing.p_top)} chance of {goal(ranking)}"


def rank_label(standing: Standing) -> str:
    return f"{standing.rank}. (tie) " if standing.tied else f"{standing.rank}. "


def caveats(shoot: Shoot, ranking: Ranking, first: str = "") -> View:
    repeats = "Repeat votes by one person count less in these means and chances."
    return note(
        first,
        f"Only the votes of “{shoot.judges}” decide the order and chances."
        if shoot.judges
        else None,
        f"At most {ranking.cap} come from one category." if ranking.cap else None,
        repeats if ranking.discounted else None,
        _LEARNED if ranking.prior_is_learned else None,
        "A run-off has ordered the closest calls." if ranking.after_runoff else None,
        SEALED if shoot.sealed else None,
        unnamed([standing.item for standing in ranking.contenders]),
    )


def named(links: Links, shoot: Shoot, label: str, standings: Sequence[Standing]) -> Line:
    items = [standing.item for standing in standings]
    return [bold(f"{label}: "), *links.items(shoot, items)] if items else ""


def top(links: Links, shoot: Shoot, ranking: Ranking, title: str) -> View:
    is_long = ranking.k > MOST_ROWS
    shown = ranking.rated[: min(ranking.k + 2, PAGE)] if is_long else shown_rows(ranking)
    lead = _verdict(shoot, ranking) if ranking.k == 1 and len(ranking.contenders) > 1 else None
    view = text(heading(shoot, title), lead if shown else "No votes to show yet.")
    cut = ranking.cut_line or len(shown)
    view += _top_rows(links, shoot, ranking, shown[:cut], is_long=is_long)
    if shown[cut:]:
        view += divider() + _top_rows(links, shoot, ranking, shown[cut:], is_long=is_long)
    below = len(ranking.rated) - len(shown)
    level = sum(each.rank == shown[-1].rank for each in ranking.rated[len(shown) :])
    rest = f"… and {below:,} more below these"
    if level:
        rest = f"… and {below:,} more, {level:,} of them level with the last one here"
    view += text(
        rest if below else "",
        named(links, shoot, "Unrated", ranking.unrated),
        named(links, shoot, CUT, ranking.cut),
        *swap_lines(links, shoot, shoot.swaps),
    )
    return view + caveats(shoot, ranking)


def _top_rows(
    links: Links, shoot: Shoot, ranking: Ranking, standings: Sequence[Standing], *, is_long: bool
) -> View:
    lines = [_top_line(links, shoot, standing) for standing in standings]
    if is_long:
        pairs = zip(lines, standings, strict=True)
        return text(*([*line, f" · {standing.verdict.value}"] for line, standing in pairs))
    view: View = []
    for line, standing in zip(lines, standings, strict=True):
        result = standing.result
        details = (
            standing.verdict.value.capitalize() if ranking.k > 1 else "",
            odds(ranking, standing),
            "" if shoot.is_poll else _mean(standing),
            people(result) if result.counts.people != sum(result.counts.total.plain) else "",
            tallied(result.counts.total),
            flag(result),
        )
        # Slack crops a small photo to a square, and a poll's own message shows them whole.
        photo = None if shoot.is_poll else cover(standing.item)
        view += text(line) + beside_cover(" · ".join(filter(None, details)), photo)
    return view


def _mean(standing: Standing) -> str:
    """It is told apart from the one on the item's chart, where they differ."""
    figure = mean(standing.belief)
    return f"mean {figure}" if figure == mean(standing.result.belief) else f"adjusted mean {figure}"


def _top_line(links: Links, shoot: Shoot, standing: Standing) -> Line:
    item = links.item(shoot, standing.item)
    rank = "" if shoot.is_poll else rank_label(standing)  # a poll's options have numbers too
    line: list[str | Span] = [rank, item, " · ", bold(how_liked(standing.result))]
    for swap in shoot.swaps:
        if swap.item == standing.item.number:
            line.append(" · swapped in" if swap.into else " · swapped out")
    return line


def compare(links: Links, shoot: Shoot, ranking: Ranking) -> View:
    view = text([bold(_verdict(shoot, ranking))])
    for standing in ranking.contenders:
        votes = how_liked(standing.result) if standing.result.is_rated else "No votes yet"
        view += text([links.item(shoot, standing.item), f" · {odds(ranking, standing)}"], votes)
        view += cover_image(cover(standing.item))
        loss = in_a_hundred(standing.expected_loss)
        view += note(
            f"{_mean(standing).capitalize()} · {people(standing.result)} ·",
            f"choosing it is expected to lose {loss} points against the true best",
        )
    view += text(named(links, shoot, CUT, ranking.cut))
    return view + caveats(shoot, ranking, _POINT)


def _verdict(shoot: Shoot, ranking: Ranking) -> str:
    if len(ranking.contenders) == 1:
        return f"Of these, only {ranking.contenders[0].item.label} went through."
    if not ranking.rated:
        return "None of these has a vote to show yet."
    *others, last = [standing for standing in ranking.rated if standing.rank == 1]
    if len(others) >= limits.COMPARED_ITEMS:
        return f"{len(others) + 1:,} items are tied for the lead."
    if others:
        labels = ", ".join(standing.item.label for standing in others)
        return f"It is a tie between {labels} and {last.item.label}."
    if last.verdict is Verdict.SAFE:
        return f"{last.item.label} is very likely the best of these."
    if shoot.is_poll:  # which has a winner all the same
        return f"{last.item.label} has the most votes, but other voters could well differ."
    return f"{last.item.label} leads, but it is too close to call."


def swap_lines(links: Links, shoot: Shoot, swaps: Sequence[Swap]) -> list[Line]:
    """A swap of two items is one line."""
    live = [swap for swap in swaps if not shoot.items[swap.item].dropped]
    pairs = {(swap.other, swap.item) for swap in live if swap.into}
    lines: list[Line] = []
    for swap in live:
        line: list[str | Span] = [
            f"Swapped {'in' if swap.into else 'out'}: ",
            links.item(shoot, shoot.items[swap.item]),
        ]
        if swap.into and swap.other:
            line += [" for ", links.item(shoot, shoot.items[swap.other])]
        if swap.reason:
            line.append(f" · {swap.reason}")
        if swap.into or (swap.item, swap.other) not in pairs:
            lines.append(line)
    return lines[-_SWAPS_SHOWN:]
