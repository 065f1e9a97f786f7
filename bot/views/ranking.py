"""The ranking, comparisons and the picks."""

from collections.abc import Sequence

from bot.shoot import commands as c
from bot.shoot.figures import chance, count, span
from bot.shoot.model import Shoot
from bot.shoot.standings import Picks, Ranking, Standing
from bot.stats.decision import Verdict
from bot.views.blocks import Line, Site, View, bold, button, buttons, note, text
from bot.views.item import flag, mean, peak, people
from bot.views.lists import heading

MOST_ROWS = 20
_ROWS_A_GROUP = 14


def shown_rows(ranking: Ranking) -> list[Standing]:
    return ranking.rated[: min(max(ranking.k + 2, 10), MOST_ROWS)]


def odds(ranking: Ranking, standing: Standing) -> str:
    return f"{chance(standing.p_top)} chance of {'being best' if ranking.k == 1 else f'the top {ranking.k}'}"


def place(standing: Standing) -> str:
    return f"{standing.rank}. (tie) " if standing.tied else f"{standing.rank}. "


def caveats(shoot: Shoot, ranking: Ranking) -> View:
    return note(
        "Repeat votes by one person count less in the chances." if ranking.discounted else None,
        "Blind votes are left out until the reveal." if shoot.sealed else None,
    )


def unrated(site: Site, shoot: Shoot, ranking: Ranking) -> Line:
    items = [standing.item for standing in ranking.unrated]
    return [bold("Unrated: "), *site.items(shoot, items)] if items else ""


def top(site: Site, shoot: Shoot, ranking: Ranking, title: str = "Ranked by mean") -> View:
    shown = shown_rows(ranking)
    rows = [_ranked(site, shoot, ranking, standing) for standing in shown] or ["No votes to show yet."]
    rest = f"… and {len(ranking.rated) - len(shown):,} more below these" if len(ranking.rated) > len(shown) else ""
    return text(heading(shoot, title), *rows, rest, unrated(site, shoot, ranking)) + caveats(shoot, ranking)


def _ranked(site: Site, shoot: Shoot, ranking: Ranking, standing: Standing) -> Line:
    result = standing.result
    details = (peak(result.belief), f"range {span(result.belief)}", people(result), flag(result))
    return [
        place(standing),
        site.item(shoot, standing.item),
        " · ",
        bold(f"mean {mean(result.belief)}"),
        f" · {odds(ranking, standing)}\n      {' · '.join(filter(None, details))}",
    ]


def compare(site: Site, shoot: Shoot, ranking: Ranking) -> View:
    standings = sorted(ranking.everything, key=lambda standing: -standing.p_best)
    first, second = standings[:2]
    if first.p_best == second.p_best:
        verdict = f"It is a tie between {first.item.label} and {second.item.label}."
    elif first.verdict is Verdict.SAFE:
        verdict = f"{first.item.label} is very likely the best of these."
    else:
        verdict = f"{first.item.label} leads, but it is too close to call."
    rows: list[Line] = [
        [
            site.item(shoot, s.item),
            f" · {chance(s.p_best)} chance of being best · mean {mean(s.result.belief)} · {people(s.result)}\n",
            f"      Choosing it is expected to lose {_points(s.expected_loss)} against the true best",
        ]
        for s in standings
    ]
    return text([bold(verdict)], *rows) + note("A point is one more thumb up in a hundred.") + caveats(shoot, ranking)


def picks(site: Site, shoot: Shoot, picks: Picks) -> View:
    ranking, chosen = picks.ranking, {standing.item.number for standing in picks.chosen}
    view = text(heading(shoot, f"Picking {ranking.k} of {len(ranking.everything):,}"))
    for verdict in Verdict:
        group = [s for s in ranking.everything if s.verdict is verdict]
        group.sort(key=lambda s: (s.item.number not in chosen, -s.p_top))
        most = 5 if verdict is Verdict.OUT else _ROWS_A_GROUP
        rows = [_picked(site, shoot, ranking, s, s.item.number in chosen) for s in group[:most]]
        rest = f"… and {len(group) - most:,} more, at {chance(group[most].p_top)} or less" if len(group) > most else ""
        view += text([bold(f"{verdict.value.capitalize()} ({len(group):,})")], *rows, rest) if group else []
    return (
        view
        + text(*_swaps(site, shoot))
        + text(
            f"Stopping now with the ✓ items is expected to cost {_points(picks.cost)} a pick, against the true "
            f"{'best' if ranking.k == 1 else f'top {ranking.k}'}.",
            "The last place is a tie, so the ✓ there went to the lower number." if picks.tied_at_cut else None,
        )
        + note("A point is one more thumb up in a hundred.")
        + caveats(shoot, ranking)
    )


def pick_buttons(shoot: Shoot, picks: Picks, *, owner: bool) -> View:
    chosen = tuple(standing.item.number for standing in picks.chosen)
    confirm = button("Confirm the shortlist", c.Confirm(chosen), shoot) or button(
        "Confirm the shortlist", c.Confirm(), shoot
    )
    return buttons(button("Vote on the close calls", c.Next(), shoot), confirm if owner else None)


def _picked(site: Site, shoot: Shoot, ranking: Ranking, standing: Standing, chosen: bool) -> Line:
    result = standing.result
    details = (
        odds(ranking, standing),
        f"mean {mean(result.belief)}" if result.is_rated else "unrated",
        flag(result),
    )
    return [
        "✓ " if chosen else "– ",
        site.item(shoot, standing.item),
        *(f" · {part}" for part in details if part),
    ]


def _swaps(site: Site, shoot: Shoot) -> list[Line]:
    return [
        [
            f"Swapped {'in' if swap.into else 'out'}: ",
            site.item(shoot, shoot.items[swap.item]),
            f" · {swap.reason}",
        ]
        for swap in shoot.swaps[-6:]
    ]


def shortlist(site: Site, shoot: Shoot, numbers: Sequence[int]) -> View:
    rows: list[Line] = [["✓ ", site.item(shoot, shoot.items[number])] for number in numbers[:40]]
    rest = f"… and {len(numbers) - 40:,} more, all in the export" if len(numbers) > 40 else ""
    return text(heading(shoot, f"The shortlist: {count(len(numbers), 'item')}"), *rows, rest, *_swaps(site, shoot))


def _points(share: float) -> str:
    return f"{share * 100:.1f} points" if share >= 0.0005 else "under 0.1 points"
