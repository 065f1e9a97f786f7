"""The ranking, comparisons and the picks."""

from collections.abc import Sequence

from bot.shoot import commands as c
from bot.shoot.figures import chance, count, span
from bot.shoot.model import Shoot
from bot.shoot.standings import Picks, Ranking, Standing
from bot.stats.decision import Verdict
from bot.views.blocks import Line, Site, View, bold, button, buttons, note, text
from bot.views.item import flag, mean, peak, people
from bot.views.lists import PAGE, heading

MOST_ROWS = 20
SEALED = "Blind votes are left out until the reveal."
_POINT = "A point is one more thumb up in a hundred."


def shown_rows(ranking: Ranking) -> list[Standing]:
    return ranking.rated[: min(max(ranking.k + 2, 10), MOST_ROWS)]


def goal(ranking: Ranking) -> str:
    return "being best" if ranking.k == 1 else f"the top {ranking.k}"


def odds(ranking: Ranking, standing: Standing) -> str:
    return f"{chance(standing.p_top)} chance of {goal(ranking)}"


def place(standing: Standing) -> str:
    return f"{standing.rank}. (tie) " if standing.tied else f"{standing.rank}. "


def caveats(shoot: Shoot, ranking: Ranking, first: str = "") -> View:
    return note(
        first,
        "Repeat votes by one person count less in the chances." if ranking.discounted else None,
        SEALED if shoot.sealed else None,
    )


def unrated(site: Site, shoot: Shoot, ranking: Ranking) -> Line:
    items = [standing.item for standing in ranking.unrated]
    return [bold("Unrated: "), *site.items(shoot, items)] if items else ""


def top(site: Site, shoot: Shoot, ranking: Ranking, title: str = "Ranked by mean") -> View:
    shown = shown_rows(ranking)
    view = text(heading(shoot, title), None if shown else "No votes to show yet.")
    for standing in shown:
        result, belief = standing.result, standing.result.belief
        details = (odds(ranking, standing), peak(belief), f"range {span(belief)}", people(result), flag(result))
        view += text([place(standing), site.item(shoot, standing.item), " · ", bold(f"mean {mean(belief)}")])
        view += note(" · ".join(filter(None, details)))
    rest = f"… and {len(ranking.rated) - len(shown):,} more below these" if len(ranking.rated) > len(shown) else ""
    return view + text(rest, unrated(site, shoot, ranking)) + caveats(shoot, ranking)


def compare(site: Site, shoot: Shoot, ranking: Ranking) -> View:
    standings = sorted(ranking.everything, key=lambda standing: -standing.p_best)
    first, second = standings[:2]
    if first.p_best == second.p_best:
        verdict = f"It is a tie between {first.item.label} and {second.item.label}."
    elif first.verdict is Verdict.SAFE:
        verdict = f"{first.item.label} is very likely the best of these."
    else:
        verdict = f"{first.item.label} leads, but it is too close to call."
    view = text([bold(verdict)])
    for standing in standings:
        view += text([site.item(shoot, standing.item), f" · {odds(ranking, standing)}"]) + note(
            f"Mean {mean(standing.result.belief)} · {people(standing.result)} ·",
            f"choosing it is expected to lose {_points(standing.expected_loss)} against the true best",
        )
    return view + caveats(shoot, ranking, _POINT)


def picks(site: Site, shoot: Shoot, picks: Picks) -> View:
    ranking, chosen = picks.ranking, {standing.item.number for standing in picks.chosen}
    view = text(heading(shoot, f"Picking {ranking.k} of {len(ranking.everything):,}"))
    view += note(f"Each with its chance of {goal(ranking)}. ✓ marks the picks if you stop now.")
    # What is picked or undecided gets the room first.
    listed = sorted(ranking.everything, key=lambda s: (s.item.number not in chosen, -s.p_top))
    fits = {standing.item.number for standing in listed[:PAGE]}
    for verdict in Verdict:
        if group := [standing for standing in listed if standing.verdict is verdict]:
            rows = [_picked(site, shoot, s, s.item.number in chosen) for s in group if s.item.number in fits]
            rest = f"… {len(group) - len(rows):,} not listed; the export has them all" if len(group) > len(rows) else ""
            view += text([bold(f"{verdict.value.capitalize()} ({len(group):,})")], *rows, rest)
    view += text(*_swaps(site, shoot)) + text(
        f"Stopping now is expected to cost {_points(picks.cost)} a pick, against the true "
        f"{'best' if ranking.k == 1 else f'top {ranking.k}'}.",
        "The last place is a tie, so which item has its ✓ is arbitrary." if picks.tied_at_cut else None,
    )
    return view + caveats(shoot, ranking, _POINT)


def pick_buttons(shoot: Shoot, picks: Picks, *, owner: bool) -> View:
    chosen = tuple(standing.item.number for standing in picks.chosen)
    confirm = button("Confirm the shortlist", c.Confirm(chosen), shoot) or button(
        "Confirm the shortlist", c.Confirm(), shoot
    )
    return buttons(button("Vote on the close calls", c.Next(), shoot), confirm if owner else None)


def _picked(site: Site, shoot: Shoot, standing: Standing, chosen: bool) -> Line:
    details = (chance(standing.p_top), "" if standing.result.is_rated else "unrated", flag(standing.result))
    return ["✓ " if chosen else "– ", site.item(shoot, standing.item), *(f" · {part}" for part in details if part)]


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
    rows: list[Line] = [["✓ ", site.item(shoot, shoot.items[number])] for number in numbers[:PAGE]]
    rest = f"… and {len(numbers) - PAGE:,} more, all in the export" if len(numbers) > PAGE else ""
    return text(heading(shoot, f"The shortlist: {count(len(numbers), 'item')}"), *rows, rest, *_swaps(site, shoot))


def _points(share: float) -> str:
    return f"{share * 100:.1f} points" if share >= 0.0005 else "under 0.1 points"
