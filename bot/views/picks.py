"""The picks, a tie among them, and the shortlist."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from slack_sdk.models.blocks import ButtonElement

from bot.shoot import limits
from bot.shoot.commands.base import Command
from bot.shoot.commands.choices import StartRunoff
from bot.shoot.commands.deciding import Confirm, OfferSwap, Pick, SwapItems
from bot.shoot.commands.sheets import PDF, SELECTS, SHOTS, Export
from bot.shoot.commands.voting import DealBallot
from bot.shoot.covers import Cover, cover
from bot.shoot.model import Item, Shoot
from bot.shoot.results.figures import chance, count, in_a_hundred
from bot.shoot.results.splits import Split
from bot.shoot.results.standings import Ranking, Standing
from bot.shoot.swaps import TIE_REASON
from bot.shoot.text import shorten
from bot.stats.decision import Verdict
from bot.views.blocks import (
    Line,
    Links,
    View,
    bold,
    button,
    buttons,
    link,
    note,
    rows_with_covers,
    styled,
    text,
)
from bot.views.item import flag, how_liked, tallied, unnamed
from bot.views.lists import PAGE, heading
from bot.views.ranking import CUT, caveats, goal, named, swap_lines

_COVERS_A_GROUP = 18
_LEFT_OUT_SHOWN = 5  # of each verdict
_USUAL_TARGETS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
_SWAP_BUTTONS = 24
_BELOW_THE_PICKS = {"= ": "Tied for a place", "– ": "Left out for now"}
_SETTLEMENTS = {
    "run-off": "A run-off filled the last places.",
    "owner's choice": "The last places were tied, and an owner chose.",
    "longer list": "The last places were tied, so the list was made longer.",
}


def picks(links: Links, shoot: Shoot, ranking: Ranking, in_line: Sequence[Split]) -> View:
    """`in_line` has the groups' votes on the picks, and on the items that tie for a place."""
    chosen = {standing.item.number for standing in ranking.chosen}
    competing = len(ranking.contenders)
    view = text(heading(shoot, f"Picking {min(ranking.k, competing)} of {competing:,}"))
    view += note(f"Each with its chance of {goal(ranking)}. ✓ marks the picks if you stop now.")
    view += _by_verdict(links, shoot, ranking)
    cut = [standing for standing in ranking.cut if standing.item.number not in chosen]
    view += text(
        named(links, shoot, CUT, cut),
        *swap_lines(links, shoot, shoot.swaps),
        *_objections(links, shoot, in_line),
    )
    view += _if_stopping_now(shoot, ranking, chosen)
    return view + caveats(shoot, ranking, _cost(ranking))


def _cost(ranking: Ranking) -> str:
    people = in_a_hundred(ranking.cost)
    return (
        "What stopping now is expected to cost: "
        f"endless votes would find picks that {people} more people in 100 like."
    )


def _by_verdict(links: Links, shoot: Shoot, ranking: Ranking) -> View:
    """What is picked or undecided gets the room first."""
    chosen = {standing.item.number for standing in ranking.chosen}
    tied = {standing.item.number for standing in ranking.tied}
    marks = dict.fromkeys(tied, "= ") | dict.fromkeys(chosen, "✓ ")
    others = [standing for standing in ranking.contenders if standing.item.number not in chosen]
    listed = ranking.chosen + others
    fits = {standing.item.number for standing in listed[:PAGE]}
    view: View = []
    for verdict in Verdict:
        group = [standing for standing in listed if standing.verdict is verdict]
        left_out = [each.item.number for each in group if each.item.number not in marks]
        room = fits.difference(left_out[_LEFT_OUT_SHOWN:])
        shown = [standing for standing in group if standing.item.number in room]
        rows: list[tuple[Line, Cover | None]] = [
            ([bold(f"{verdict.value.capitalize()} ({len(group):,})")], None)
        ]
        for mark, marked in groupby(shown, lambda each: marks.get(each.item.number, "– ")):
            if len(rows) > 1:
                rows.append(([styled(_BELOW_THE_PICKS[mark], "italic")], None))
            for standing in marked:
                photo = None if verdict is Verdict.OUT else cover(standing.item)
                rows.append((_picked(links, shoot, standing, mark), photo))
        if unlisted := len(group) - len(shown):
            rows.append((f"… {unlisted:,} not listed; the export has them all", None))
        if group:
            view += rows_with_covers(rows, _COVERS_A_GROUP)
    return view


def _objections(links: Links, shoot: Shoot, splits: Sequence[Split]) -> list[Line]:
    """A group can be too small to move the order, and still be the one that pays."""
    lines: list[Line] = []
    for group in shoot.groups:
        if against := [split.item for split in splits if split.is_against(group.name)]:
            lead = bold(f"The {shorten(group.name, 30)} group voted against: ")
            lines.append([lead, *links.items(shoot, against)])
    return lines


def _if_stopping_now(shoot: Shoot, ranking: Ranking, chosen: set[int]) -> View:
    lines = [_staying(ranking), _advice(ranking)]
    confirmed = {item.number for item in shoot.shortlisted}
    if confirmed and confirmed != chosen:
        lines.append("The posted shortlist differs from these picks.")
    return text(*lines)


def _advice(ranking: Ranking) -> str:
    if ranking.tied and not ranking.rated:
        return "Nobody has voted yet."
    if ranking.tied:
        return f"{_tie(ranking)} They are marked =. More votes or a run-off can settle that."
    if ranking.has_close_calls:
        return "You can confirm these now. More votes or a run-off can settle the close calls."
    return "More votes are unlikely to change these, so they can be confirmed."


def _staying(ranking: Ranking) -> str:
    picks = len(ranking.chosen) + ranking.places
    if not ranking.rated or not 1 < picks < len(ranking.contenders):
        return ""
    return f"About {ranking.staying:.0f} of these {picks} would stay with many more votes."


def _tie(ranking: Ranking) -> str:
    places = "place" if ranking.places == 1 else f"{ranking.places} places"
    return f"{len(ranking.tied):,} items are tied for the last {places}."


def pick_buttons(shoot: Shoot, ranking: Ranking, *, owner: bool, can_vote: bool) -> View:
    label = "Vote on the close calls" if ranking.has_close_calls else "Vote"
    vote = button(label, DealBallot(), shoot) if can_vote else None
    if not owner:
        return buttons(vote)
    runoff = button("Start a run-off", StartRunoff(), shoot) if ranking.has_close_calls else None
    confirm = _confirm_button("Confirm the shortlist", shoot, ranking)
    if confirm and ranking.rated:
        confirm.style = "primary"
    if not shoot.has_target:
        others = _other_targets(shoot, ranking, _USUAL_TARGETS)
        question = text("How many do you need?") if others else []
        return buttons(confirm, vote, runoff) + question + buttons(*others)
    can_swap = 0 < len(ranking.chosen) < len(ranking.contenders)
    swap = button("Swap one", OfferSwap(), shoot) if can_swap else None
    others = _other_targets(shoot, ranking, (ranking.k - 1, ranking.k + 1))
    return buttons(confirm, vote, runoff, swap, *others)


def _other_targets(
    shoot: Shoot, ranking: Ranking, targets: Sequence[int]
) -> list[ButtonElement | None]:
    possible = [k for k in targets if 0 < k < len(ranking.contenders)]
    return [button(f"Pick {k}", Pick(k, shoot.cap), shoot, replace=True) for k in possible]


def swap_offer(shoot: Shoot, ranking: Ranking, out: Item | None) -> View:
    """Asks which pick goes out, and then which item takes its place."""
    if not out:
        offers: dict[str, Command] = {
            each.item.label: OfferSwap(each.item.number) for each in ranking.chosen[-_SWAP_BUTTONS:]
        }
    else:
        chosen = {standing.item.number for standing in ranking.chosen}
        others = [each.item for each in ranking.contenders if each.item.number not in chosen]
        offers = {item.label: SwapItems(item.number, out.number) for item in others[:_SWAP_BUTTONS]}
    question = f"Which takes the place of {out.label}?" if out else "Which pick goes out?"
    choices = (button(shorten(label, 30), offers[label], shoot, replace=True) for label in offers)
    return text(question) + buttons(*choices)


def tie(links: Links, shoot: Shoot, ranking: Ranking, of_tied: Sequence[Split]) -> View:
    """What `confirm` answers while a tie for the last places stands."""
    shown = ranking.tied[: limits.POLL_OPTIONS]
    view = text([bold(_tie(ranking)), " Nothing is published until you settle it."])
    view += rows_with_covers(([links.item(shoot, each.item)], cover(each.item)) for each in shown)
    if len(ranking.tied) > len(shown):
        view += note(f"… and {len(ranking.tied) - len(shown):,} more, which swap in can name.")
    view += text(*_objections(links, shoot, of_tied))
    longer = f"Make it {len(ranking.chosen) + len(ranking.tied):,} picks"
    view += buttons(
        button("Start a run-off", StartRunoff(), shoot, primary=True),
        None if ranking.cap else _confirm_button(longer, shoot, ranking, longer=True),
    )
    takes = [
        _confirm_button(f"Take {shorten(each.item.label, 24)}", shoot, ranking, each.item.number)
        for each in shown
    ]
    return view + text("Or choose yourself:") + buttons(*takes)


def _confirm_button(
    label: str, shoot: Shoot, ranking: Ranking, take: int = 0, *, longer: bool = False
) -> ButtonElement | None:
    """It holds the picks that were shown, if it has room for them."""
    shown = ranking.chosen + ranking.tied if longer else ranking.chosen
    chosen = tuple(standing.item.number for standing in shown)
    confirm = Confirm(chosen, ranking.k, take, longer)
    settles = bool(take or longer)
    checked = button(label, confirm, shoot, replace=settles)
    return checked or button(label, replace(confirm, items=None), shoot, replace=settles)


def _picked(links: Links, shoot: Shoot, standing: Standing, mark: str) -> Line:
    result = standing.result
    votes = how_liked(result) if result.is_rated else "unrated"
    parts = (votes, chance(standing.p_top), tallied(result.counts.total), flag(result))
    details = [f" · {part}" for part in parts if part]
    return [mark, links.item(shoot, standing.item), *details]


def shortlist(links: Links, shoot: Shoot) -> View:
    confirmed = shoot.shortlist
    if not confirmed.items:
        return text("The shortlist is withdrawn.")
    items = shoot.shortlisted
    dropped = [shoot.items[number] for number in confirmed.items if shoot.items[number].dropped]
    title = heading(shoot, f"The shortlist: {count(len(items), 'item')}", with_round=False)
    rows: list[tuple[Line, Cover | None]] = [
        (["✓ ", links.item(shoot, item)], cover(item)) for item in items[:PAGE]
    ]
    view = rows_with_covers([(title, None), *rows]) + text(
        _SETTLEMENTS.get(confirmed.settled_by),
        f"… and {len(items) - PAGE:,} more, all in the export" if len(items) > PAGE else "",
        ["Dropped since: ", *links.items(shoot, dropped)] if dropped else "",
        *swap_lines(links, shoot, [each for each in confirmed.swaps if each.reason != TIE_REASON]),
    )
    view += note(
        "It replaces any earlier shortlist." if confirmed.serial > 1 else None,
        unnamed(shoot.in_round),
    )
    exports = {"PDF for the client": PDF, "Spreadsheet": Export()}
    if any(item.shots for item in items):
        exports |= {"Selects": SELECTS, "All shots": SHOTS}
    return view + buttons(*(button(label, export, shoot) for label, export in exports.items()))


def replaced_shortlist(links: Links, shoot: Shoot, successor: str) -> View:
    onward = link("See what stands now", links.permalink(shoot.channel, successor))
    return text([bold("This shortlist was replaced."), " ", onward])
