"""An item's shots, and the selects."""

from collections.abc import Sequence

from slack_sdk.models.blocks import ButtonElement

from bot.shoot.ballots import Shot
from bot.shoot.commands.choices import Cull
from bot.shoot.commands.sheets import SELECTS
from bot.shoot.commands.shots import ListSelects, ListShots, OfferSelects, SetSelect
from bot.shoot.commands.voting import VoteOnBallot
from bot.shoot.covers import Cover
from bot.shoot.model import Item, Shoot
from bot.shoot.results.figures import count
from bot.shoot.results.shots import SelectState, ShotResult, ShotResults
from bot.views.ballots import photo, photo_link, shot_label, shot_number
from bot.views.blocks import (
    Line,
    Links,
    View,
    bold,
    button,
    button_rows,
    buttons,
    note,
    rows_with_covers,
    text,
)
from bot.views.item import liked
from bot.views.lists import heading, paged

_SHOTS_SHOWN = 30
_TIED_SHOWN = 6
_SHOWN_LARGE = 10
_TIES_OFFERED = 20
_ITEMS_OFFERED = 100
_BUTTONS_A_ROW = 25


def ranked(links: Links, shoot: Shoot, results: ShotResults, *, large: bool) -> View:
    """With `large`, the select or the shots that tie for it are shown too."""
    item = results.item
    if not results.ranked:
        how = "Post photos in its thread, or caption them with its number."
        return text([links.item(shoot, item), f" has no shots. {how}"])
    rows = [_row(links, shoot, results, result) for result in results.ranked[:_SHOTS_SHOWN]]
    view = text(["Shots of ", links.item(shoot, item), ", best first"], *rows)
    left_out = len(results.ranked) - _SHOTS_SHOWN
    view += note(f"Left out: {count(left_out, 'weaker shot')}." if left_out > 0 else None)
    view += text([bold("Select: "), *_select(results)])
    overrule = button(_overruling(results), OfferSelects(item.number), shoot)
    leaders = results.select.shots[:_SHOWN_LARGE] if large else ()
    if len(leaders) > 1:
        for leader in leaders:
            view += _with_select_button(shoot, item, leader.shot)
        overrule = _more_shots(shoot, results, len(leaders))
    elif leaders:
        view += photo(leaders[0].shot)
    return view + buttons(overrule, button("All selects", ListSelects(), shoot))


def _overruling(results: ShotResults) -> str:
    labels = {SelectState.CHOSEN: "Change the select", SelectState.TIED: "Settle the tie"}
    return labels.get(results.select.state, "Choose the select")


def offer_selects(links: Links, shoot: Shoot, results: ShotResults, start: int) -> View:
    """Shots that tie come first, and by themselves."""
    item, select = results.item, results.select
    is_tie = select.state is SelectState.TIED and not start
    shown = (select.shots if is_tie else results.ranked[start:])[:_SHOWN_LARGE]
    view = text(["The select of ", links.item(shoot, item), ": ", *_select(results)])
    for result in shown:
        view += text(_row(links, shoot, results, result))
        view += _with_select_button(shoot, item, result.shot)
    reset = button("Go by the votes", SetSelect(item.number, ""), shoot, replace=True)
    sheet = button("Send me the contact sheet", ListShots(item.number), shoot)
    return view + buttons(
        _more_shots(shoot, results, start + len(shown)),
        reset if select.by_owner else None,
        None if can_show_all(item) else sheet,
    )


def can_show_all(item: Item) -> bool:
    """Whether Slack can show each of its shots in a message."""
    return all(shot.photo.inline for shot in item.viewable_shots)


def _with_select_button(shoot: Shoot, item: Item, shot: Shot) -> View:
    label = f"Select {shot_number(item, shot)}"
    return photo(shot) + buttons(
        button(label, SetSelect(item.number, shot.key), shoot, replace=True)
    )


def _more_shots(shoot: Shoot, results: ShotResults, shown: int) -> ButtonElement | None:
    rest = len(results.ranked) - shown
    if rest < 1:
        return None
    return button(count(rest, "more shot"), OfferSelects(results.item.number, shown), shoot)


def which_select(links: Links, shoot: Shoot) -> View:
    items = [item for item in shoot.live if item.shots]
    choices = [
        button(item.label, OfferSelects(item.number), shoot, replace=True)
        for item in items[:_ITEMS_OFFERED]
    ]
    view = text("Which item's select?") + button_rows(choices, _BUTTONS_A_ROW)
    if len(items) > _ITEMS_OFFERED:
        view += text(["For a later one, type ", links.command(f"shots {items[-1].number}")])
    return view


def side_by_side(
    links: Links, shoot: Shoot, shown: Sequence[tuple[ShotResults, ShotResult]]
) -> View:
    view: View = []
    for results, result in shown:
        shot = result.shot
        view += text([links.item(shoot, results.item)], _row(links, shoot, results, result))
        view += photo(shot)
        if not shot.void:
            up = button("👍 Up", VoteOnBallot(shot.key, True), shoot)
            view += buttons(up, button("👎 Down", VoteOnBallot(shot.key, False), shoot))
    return view


def selects_page(shoot: Shoot, page: int) -> tuple[list[Item], View]:
    """The items on a page of the selects, and its foot."""
    items = [item for item in shoot.live if item.shots]
    rows, paging = paged(shoot, len(items), page, ListSelects)
    return items[rows], paging


def selects(links: Links, shoot: Shoot, of_items: Sequence[ShotResults]) -> View:
    rows = [_select_row(links, shoot, each) for each in of_items]
    waiting = [each.item.number for each in of_items if each.select.state is SelectState.NOT_JUDGED]
    cull = button("Cull those not judged", Cull(tuple(waiting)), shoot) if waiting else None
    tied = [each.item for each in of_items if each.select.state is SelectState.TIED]
    breaks = [
        button(f"Settle #{item.number}", OfferSelects(item.number), shoot)
        for item in tied[:_TIES_OFFERED]
    ]
    change = button("Change a select", OfferSelects(), shoot)
    view = text(heading(shoot, "The selects", with_round=False), *rows)
    return view + buttons(*breaks, button("List for the retoucher", SELECTS, shoot), cull, change)


def shared_selects(links: Links, shoot: Shoot, of_items: Sequence[ShotResults]) -> View:
    """For the channel: each select beside its picture."""
    rows = [(_select_row(links, shoot, each), _picture(each)) for each in of_items]
    view = text(heading(shoot, "The selects", with_round=False)) + rows_with_covers(rows)
    others = sum(bool(item.shots) for item in shoot.live) - len(rows)
    view += note(f"Not on this page: {count(others, 'item')}." if others else None)
    return view + buttons(button("List for the retoucher", SELECTS, shoot))


def _select_row(links: Links, shoot: Shoot, results: ShotResults) -> Line:
    return [links.item(shoot, results.item), ": ", *_select(results)]


def _picture(results: ShotResults) -> Cover | None:
    if results.select.state is not SelectState.CHOSEN:
        return None
    return next((part.photo for part in photo(results.select.shots[0].shot)), None)


def _select(results: ShotResults) -> Line:
    select = results.select
    numbers = [shot_number(results.item, result.shot) for result in select.shots]
    match select.state:
        case SelectState.CHOSEN:
            why = " · an owner's choice" if select.by_owner else ""
            return [f"{numbers[0]} ", *photo_link(select.shots[0].shot), why]
        case SelectState.TIED:
            more = " and more" if len(numbers) > _TIED_SHOWN else ""
            return [f"tied between {', '.join(numbers[:_TIED_SHOWN])}{more}"]
        case SelectState.NONE:
            return ["none, as most people turned each one down"]
        case SelectState.NOT_JUDGED:
            return ["not judged yet"]


def _row(links: Links, shoot: Shoot, results: ShotResults, result: ShotResult) -> Line:
    title = links.link(shoot, result.shot, shot_label(results.item, result.shot))
    votes = "void" if result.shot.void else "no votes to show"
    if result.is_judged:
        verb = "picked" if results.from_cull else "liked it"
        votes = f"{liked(result.up, result.down)} {verb}"
    return [title, " · ", *photo_link(result.shot), f" · {votes}"]
