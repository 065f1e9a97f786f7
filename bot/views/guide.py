"""Finding the way: help, the panel, the introduction, the Home tab, errors and warnings."""

import re
from collections.abc import Mapping, Sequence

from bot.shoot.ballots import Ballot
from bot.shoot.commands.choices import StartPoll
from bot.shoot.commands.deciding import Top
from bot.shoot.commands.general import Help, TypedText
from bot.shoot.commands.items import AddItems, ListItems
from bot.shoot.commands.sheets import Import
from bot.shoot.commands.shots import ListSelects
from bot.shoot.commands.teams import Who
from bot.shoot.commands.voting import DealBallot, ListOwnVotes
from bot.shoot.entries import Entry
from bot.shoot.errors import UserError
from bot.shoot.model import Item, Shoot
from bot.shoot.results.figures import count
from bot.shoot.schedule import Schedule
from bot.shoot.text import MENTION, shorten, tidy
from bot.views.blocks import (
    Line,
    Links,
    View,
    bold,
    button,
    buttons,
    divider,
    joined,
    note,
    text,
)
from bot.views.lists import closing_line, heading, todo_row
from bot.views.summary import scheduled

HOME_SHOOTS = 12
_HOME_ROWS = 8
_OWNERS = "★ is for owners."
# Votes and tallies have no verb. Their examples begin with an item's number.
_ABOUT_VOTING = re.compile(r"\b(?:(?:up|down)?vot(?:e|es|ing)|rate|tally|thumbs?|up|down)\b")

Topics = Mapping[str, Sequence[tuple[str, str]]]  # under each heading, examples and what they do


def help(links: Links, topics: Topics, *, everything: bool) -> View:
    view: View = []
    shown = list(topics.items())
    if not everything:
        shown = shown[:1]
    for topic, lines in shown:
        view += text([bold(topic)], *_examples(links, lines))
    if everything:
        naming = "Name an item by its number, code, name, or a part of its name."
        return view + note(naming, _OWNERS)
    more = button("All commands", TypedText("!help all"), replace=True)
    return view + note(_OWNERS) + buttons(more)


def help_with(links: Links, topics: Topics, verb: str) -> View:
    """One command's examples. Empty if no command has that verb."""
    first_word = "1" if _ABOUT_VOTING.search(verb) else verb
    lines = [line for lines in topics.values() for line in lines]
    lines = [(example, what) for example, what in lines if example.split()[0] == first_word]
    if not lines:
        return []
    is_for_owners = any("★" in what for _, what in lines)
    view = text(*_examples(links, lines)) + note(_OWNERS if is_for_owners else None)
    return view + buttons(button("All commands", Help(everything=True)))


def _examples(links: Links, lines: Sequence[tuple[str, str]]) -> list[Line]:
    return [[links.command(example), f" {what}"] for example, what in lines]


def direct_answer(links: Links, topics: Topics, verb: str) -> View:
    """For a direct message, which may have been meant as the command with that verb."""
    where = text(
        [bold("I work in channels, where your team can vote."), " Nothing was changed."],
        "Invite me to one and type these there. My Home tab lists what waits for your vote.",
    )
    return where + (help_with(links, topics, verb) or help(links, topics, everything=False))


def status(links: Links, shoot: Shoot, voters: int, schedule: Schedule | None, now: float) -> View:
    title = heading(shoot, f"{count(len(shoot.in_round), 'item')}, {count(voters, 'voter')}")
    closing = closing_line(shoot.closes_at) or "Voting is open, and has no time to close."
    if shoot.is_closed(now):
        closing = "Voting is closed."
    return text(title, closing, scheduled(links, schedule) if schedule else None) + buttons(
        button("Ranking", Top(), shoot, primary=True),
        button("Vote", DealBallot(), shoot),
        button("My votes", ListOwnVotes(), shoot),
    )


def offer_to_split(names: Sequence[str], whole: tuple[Entry, ...]) -> View:
    """`whole` is the text as one entry, or none if it is too long for a name."""
    several = TypedText("!add " + "; ".join(names))
    question = f"Is that {len(names):,} items? Nothing is added yet."
    return (
        text([bold(question)], shorten(" · ".join(names), 1000))
        + buttons(
            button(f"Add {len(names):,} items", several, replace=True, primary=True),
            button("Add as one", AddItems(whole), replace=True) if whole else None,
        )
        + note("Put ; between names, or quotes around one, and I won't ask.")
    )


def panel(shoot: Shoot) -> View:
    if not shoot.live:
        lines: list[Line] = [
            [bold("Nothing to vote on here yet.")],
            "Add the things that you are choosing among.",
        ]
        return text(*lines) + _starters()
    if shoot.is_poll:
        title = heading(shoot, f"A poll of {count(len(shoot.live), 'option')}")
        return text(title) + buttons(button("Results", Top(), shoot)) + _starters()
    title = heading(shoot, count(len(shoot.live), "item"))
    return text(title, "Tap 👍 or 👎 on a card to vote.") + buttons(
        button("Vote", DealBallot(), shoot, replace=True, primary=True),
        button("Ranking", Top(), shoot),
        button("Selects", ListSelects(), shoot) if shoot.shots_made else None,
        button("Who has voted", Who(), shoot),
        button("List", ListItems(), shoot),
        button("Add items", AddItems()),
        button("Help", Help()),
    )


def once_cards_are_up(shoot: Shoot) -> View:
    return buttons(
        button("Vote", DealBallot(), shoot),
        button("Ranking", Top(), shoot),
        button("Who has voted", Who(), shoot),
    )


def invitation(shoot: Shoot) -> View:
    """For the channel, under a long run of cards."""
    items = count(len(shoot.in_round), "item")
    view = text(
        heading(shoot, f"Please vote on the {items} above"),
        shoot.question,
        ["Tap 👍 or 👎 on each, or ", bold("Vote"), " to be shown them one at a time."],
        f"We are picking {shoot.target}." if shoot.target else None,
        closing_line(shoot.closes_at),
    )
    is_blind = shoot.is_blind(shoot.round)
    view += note(
        None if is_blind else "I am adding two thumbs to each card, to tap. Mine don't count."
    )
    return view + once_cards_are_up(shoot)


def introduction(links: Links, name: str) -> View:
    view = text(
        [bold("I turn your thumbs into decisions.")],
        f"Attach pictures or a spreadsheet to a message that mentions @{name}, or type",
        [links.command("add Logo A; Logo B; Logo C")],
        "Everyone votes with a tap, and I say what leads and how sure that is.",
    )
    return view + _starters()


def _starters() -> View:
    return buttons(
        button("Add items", AddItems(), primary=True),
        button("Start a poll", StartPoll()),
        button("Import a sheet", Import()),
        button("Help", Help()),
    )


def home(
    links: Links, shoots: Sequence[tuple[str, Shoot, list[tuple[Item, list[Ballot]]]]], older: int
) -> View:
    """Each shoot comes with its channel's name and what the reader has not judged."""
    if not shoots:
        return text(
            [bold("Nothing to vote on yet.")],
            ["Invite me to a channel and type ", links.command("add Logo A; Logo B")],
        )
    view = text([bold("Votes in your channels")])
    for channel, shoot, left in shoots:
        view += divider() + _home_shoot(links, channel, shoot, left)
    if older:
        view += note(f"Left out: {count(older, 'older one')}.")
    return view


def _home_shoot(
    links: Links, channel: str, shoot: Shoot, left: list[tuple[Item, list[Ballot]]]
) -> View:
    state = "nothing is waiting for your vote."
    if left:
        state = f"you have not voted on {len(left):,}:"
    title = [*heading(shoot, f"#{channel}"), f" · {count(len(shoot.live), 'item')}, and {state}"]
    rows = [todo_row(links, shoot, item, ballots) for item, ballots in left[:_HOME_ROWS]]
    others = len(left) - _HOME_ROWS
    if others > 0:
        rows.append([f"… and {others:,} more: type ", links.command("next"), " in the channel"])
    return text(title, *rows)


def error(links: Links, problem: UserError, typed: str = "", shoot: int = 0) -> View:
    commands = [[links.command(shorten(words, 300))] for words in problem.suggestions]
    advice = ["Try ", *joined(" or ", commands)] if commands else None
    view = text(shorten(_without_ids(str(problem)), 1000), advice) + _you_typed(typed)
    # Only a correction of what was typed is safe to run at a tap; an example is for reading.
    if not problem.runnable:
        return view
    corrections = [
        button(words.lstrip("!"), TypedText(words), shoot, replace=True)
        for words in problem.suggestions
    ]
    return view + buttons(*corrections)


def expired_button(links: Links) -> View:
    return text(
        ["That button has expired, so nothing was done. For new ones, type ", links.command("")]
    )


def not_saved(typed: str, *, sure: bool) -> View:
    if sure:
        outcome = "so nothing was saved. Please try again"
    else:
        outcome = "so that may not have been saved. Check it"
    return text(f"My database is down or full, {outcome} in a minute.") + _you_typed(typed)


def _you_typed(typed: str) -> View:
    if not typed:
        return []
    return note(f"You typed: {shorten(tidy(_without_ids(typed)), 200)}")


def _without_ids(words: str) -> str:
    """Slack sends a mention as an id, which nobody typed."""
    return re.sub(MENTION, "@someone", words, flags=re.IGNORECASE)
