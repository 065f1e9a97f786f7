"""The messages of polls, run-offs and culls, and the answers to a pick."""

from collections.abc import Sequence

from slack_sdk.models.blocks import ButtonElement

from bot.shoot import choosing
from bot.shoot.ballots import Shot
from bot.shoot.choices import Choice, ChoiceCounts, ChoiceKind, Picks
from bot.shoot.commands.choices import AddOptions, CloseRunoff, PickOption, ShowOptions
from bot.shoot.commands.deciding import Confirm, Top
from bot.shoot.commands.sheets import PDF
from bot.shoot.commands.shoots import Close
from bot.shoot.commands.shots import ListShots, PostShots
from bot.shoot.covers import Cover, cover
from bot.shoot.model import Item, Shoot
from bot.shoot.results.figures import chance, count, notation
from bot.shoot.results.standings import Ranking
from bot.shoot.text import shorten
from bot.views.ballots import shot_number
from bot.views.blocks import (
    Line,
    Links,
    View,
    beside_button,
    bold,
    button,
    button_rows,
    buttons,
    cover_image,
    link,
    note,
    text,
)
from bot.views.lists import closing_line

SIDE_BY_SIDE = "The options, side by side"
_BAR_CELLS = 10
_LABEL_LETTERS = 12
_BUTTONS_A_ROW = 24
_REMOVE_BUTTONS = 10


def choice_message(
    shoot: Shoot, choice: Choice, counts: ChoiceCounts, now: float, sheet: str
) -> View:
    """A poll or a run-off: a bar and a button for each option.

    `sheet` is a file that shows the options side by side. Without one, each has its cover.
    """
    is_closed = choosing.is_closed(shoot, choice, now)
    items = choosing.offered_items(shoot, choice)
    view = text([bold(_title(shoot, choice, len(items)))])
    view += cover_image(Cover(SIDE_BY_SIDE, file=sheet) if sheet else None)
    for item, pick in zip(items, _pick_buttons(shoot, choice, items), strict=True):
        row = _option_title(choice, item)
        if not counts.hidden:
            row += "\n" + _bar(counts.of_option(item.number)[0], counts.voters)
        view += cover_image(None if sheet else cover(item))
        view += beside_button(row, None if is_closed else pick)
    if is_closed:
        return view + text([bold(outcome(shoot, choice, counts, closed=True))])
    closing = closing_line(choosing.closes_at(shoot, choice))
    view += text(outcome(shoot, choice, counts, closed=False), closing)
    view += note(*_rules(shoot, choice))
    larger = button("See them larger", ShowOptions(choice.number), shoot) if sheet else None
    return view + buttons(larger, *_controls(shoot, choice))


def options(shoot: Shoot, choice: Choice) -> View:
    """Privately, each at full width and without its count."""
    items = choosing.offered_items(shoot, choice)
    view = text([bold(_title(shoot, choice, len(items)))])
    for item, pick in zip(items, _pick_buttons(shoot, choice, items), strict=True):
        view += cover_image(cover(item)) + beside_button(_option_title(choice, item), pick)
    return view


def option_number(choice: Choice, item: Item) -> str:
    return str(item.number) if choice.kind is ChoiceKind.POLL else f"#{item.number}"


def _pick_buttons(
    shoot: Shoot, choice: Choice, items: Sequence[Item]
) -> list[ButtonElement | None]:
    """On a phone, a long label would leave no room for its row."""
    names_fit = all(len(item.title) <= _LABEL_LETTERS for item in items)
    found = []
    for item in items:
        label = item.title if names_fit else f"Choose {option_number(choice, item)}"
        found.append(button(label, PickOption(choice.number, str(item.number)), shoot))
    return found


def outcome(shoot: Shoot, choice: Choice, counts: ChoiceCounts, *, closed: bool) -> str:
    """The result in a sentence."""
    if not counts.voters:
        return "Nobody voted." if closed else "No votes yet."
    if counts.hidden:
        voted = count(counts.voters, "person has", "people have")
        return f"{voted} voted. The counts are hidden until it closes."
    picks = {
        item.number: counts.of_option(item.number)[0]
        for item in choosing.offered_items(shoot, choice)
    }
    if choice.kind is ChoiceKind.RUNOFF:
        return _runoff_outcome(shoot, choice, picks, counts.voters, closed=closed)
    return _poll_outcome(shoot, choice, picks, counts.voters, closed=closed)


def _poll_outcome(
    shoot: Shoot, choice: Choice, picks: dict[int, int], voters: int, *, closed: bool
) -> str:
    most = max(picks.values(), default=0)
    leaders = [shorten(shoot.items[number].title, 60) for number in picks if picks[number] == most]
    if not most:
        return "No option that is left has a vote."
    if len(leaders) > 1:
        return f"{_joined(leaders)} {'tied' if closed else 'are tied'}, with {most:,} each."
    if closed:
        return f"{leaders[0]} won, {most:,} of {voters:,}."
    second = max((number for number in picks.values() if number < most), default=0)
    could_tie = ", and one more vote could tie it" if most - second == 1 else ""
    return f"{leaders[0]} leads {most:,} to {second:,}{could_tie}."


def _runoff_outcome(
    shoot: Shoot, choice: Choice, picks: dict[int, int], voters: int, *, closed: bool
) -> str:
    voted = count(voters, "person", "people")
    if not closed or not picks:
        return f"{voted} voted so far." if picks else "Every item in it was dropped."
    last_in = sorted(picks.values(), reverse=True)[: choice.most][-1]
    ahead = [shoot.items[number].label for number in picks if picks[number] > last_in]
    level = [shoot.items[number].label for number in picks if picks[number] == last_in]
    places = choice.most - len(ahead)
    if len(level) <= places:
        return f"{_joined(ahead + level)} won the run-off. {voted} voted."
    won = f"{_joined(ahead)} won. " if ahead else ""
    return f"{won}{_joined(level)} tied for {count(places, 'place')}, so an owner decides."


def result_post(links: Links, shoot: Shoot, choice: Choice, counts: ChoiceCounts) -> View:
    """Says at the foot of the channel how a choice ended."""
    title = _title(shoot, choice, len(choosing.offered_items(shoot, choice)))
    back = link(title, links.permalink(shoot.channel, choice.ts))
    view = text(["Closed: ", back], [bold(outcome(shoot, choice, counts, closed=True))])
    if choice.kind is ChoiceKind.POLL:
        how_sure = button("How sure is that?", Top(), shoot)
        return view + buttons(how_sure, button("PDF", PDF, shoot) if counts.voters else None)
    return view + buttons(button("Confirm the shortlist", Confirm(), shoot))


def poll_chart(ranking: Ranking) -> View:
    """The words of the one live chart in a poll's thread."""
    lines = []
    for standing in ranking.contenders:
        result = standing.result
        up, down = result.counts.total.plain
        best = f"{chance(standing.p_best)} chance of being best"
        lines.append(f"{shorten(result.item.title, 60)}: {up:,} of {up + down:,} · {best}")
    beliefs = (f"#{each.item.number} {notation(each.result.belief)}" for each in ranking.contenders)
    return text(*lines) + note(" · ".join(beliefs))


def cull_message(links: Links, shoot: Shoot, choice: Choice, sheets: View) -> View:
    """It shows no counts: they would sway the picks, and cost an edit for each."""
    item = shoot.items[choice.items[0]]
    shots = culled_shots(shoot, choice)
    title: Line = [
        links.item(shoot, item),
        f" · {count(len(shots), 'shot')}. Tap your favourites.",
    ]
    view = text(title) + sheets
    if not sheets:
        view += text(
            *([link(shot_number(item, shot), shot.photo.link)] for shot in shots if shot.photo.link)
        )
    frames = [
        button(shot_number(item, shot), PickOption(choice.number, shot.key), shoot)
        for shot in shots
    ]
    view += button_rows(frames, _BUTTONS_A_ROW)
    has_unposted = any(shot.state == "held" for shot in shots)
    return view + buttons(
        button("None of these", PickOption(choice.number, ""), shoot),
        button("Results", ListShots(item.number), shoot),
        button("Thumb them one by one", PostShots(item.number), shoot) if has_unposted else None,
    )


def culled_shots(shoot: Shoot, choice: Choice) -> list[Shot]:
    offered = set(choosing.options(shoot, choice))
    return [shot for shot in shoot.items[choice.items[0]].shots if shot.key in offered]


def picked(shoot: Shoot, choice: Choice, picks: Picks | None) -> View:
    """Privately, what a person's answer now is."""
    if not picks:
        return text("Your vote is taken back.")
    if not picks.picked:
        return text("You picked none of these.")
    labels = {option: _option_label(shoot, choice, option) for option in picks.picked}
    spare = choice.most - len(labels)
    more = f" You can pick {spare} more." if spare > 0 else ""
    view = text(f"You picked {_joined(list(labels.values()))}.{more}")
    if choice.most == 1:  # another pick replaces it, and Undo takes it back
        return view
    removals = [
        button(
            f"Not {shorten(label, 24)}",
            PickOption(choice.number, option, on=False),
            shoot,
            replace=True,
        )
        for option, label in list(labels.items())[-_REMOVE_BUTTONS:]
    ]
    return view + buttons(*removals)


def _option_label(shoot: Shoot, choice: Choice, option: str) -> str:
    if choice.kind is not ChoiceKind.CULL:
        return shorten(shoot.items[int(option)].title, 60)
    item, shot = shoot.ballots[option]
    assert isinstance(shot, Shot)
    return shot_number(item, shot)


def _title(shoot: Shoot, choice: Choice, options: int) -> str:
    if choice.kind is ChoiceKind.POLL:
        return shoot.question or "Which one?"
    return f"Run-off: pick {choice.most} of these {options}"


def _option_title(choice: Choice, item: Item) -> str:
    return f"{item.number}. {item.title}" if choice.kind is ChoiceKind.POLL else item.label


def _bar(picks: int, voters: int) -> str:
    filled = max(round(_BAR_CELLS * picks / voters), 1) if picks else 0
    return f"{'█' * filled}{'░' * (_BAR_CELLS - filled)} {picks:,}"


def _rules(shoot: Shoot, choice: Choice) -> list[str]:
    how_many = {0: "Pick any number.", 1: "Pick one."}.get(
        choice.most, f"Pick up to {choice.most}."
    )
    blind = "Nobody is shown what you picked." if choosing.is_blind(shoot, choice) else ""
    return [how_many, "You can change your mind.", blind]


def _controls(shoot: Shoot, choice: Choice) -> list[ButtonElement | None]:
    if choice.kind is ChoiceKind.RUNOFF:
        return [button("Close the run-off", CloseRunoff(choice.number), shoot)]
    add = button("Add an option", AddOptions(), shoot) if choice.anyone_adds else None
    return [add, button("Close the poll", Close(), shoot)]


def _joined(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
