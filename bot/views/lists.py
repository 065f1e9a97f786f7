"""Long lists, a page at a time."""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from bot.shoot.ballots import Ballot, Shot
from bot.shoot.codec import digest
from bot.shoot.commands.base import Command
from bot.shoot.commands.items import ListItems
from bot.shoot.commands.voting import DealBallot, Todo, VoidTally
from bot.shoot.errors import UserError
from bot.shoot.model import Channel, Item, Shoot
from bot.shoot.results.counts import Result
from bot.shoot.results.figures import count
from bot.shoot.results.standings import Standings
from bot.shoot.schedule import describe
from bot.shoot.text import shorten
from bot.shoot.thumbs import Tally
from bot.views.blocks import Line, Links, View, bold, button, buttons, moment, note, person, text
from bot.views.item import flag, how_liked, tallied

PAGE = 40
_VOID_BUTTONS = 5


def heading(shoot: Shoot, words: str, *, with_round: bool = True) -> Line:
    context = [shoot.title]
    if with_round and shoot.round > 1:
        context.append(shoot.round_name(shoot.round))
    return [bold(words), *(f" · {part}" for part in context if part)]


def row(links: Links, result: Result) -> Line:
    state = "unrated"
    if result.is_rated:
        state = how_liked(result)
    details = (
        shorten(result.item.shown_code, 20),
        state,
        tallied(result.counts.total),
        flag(result),
        "cut" if result.shoot.is_cut(result.item) else "",
    )
    return [links.item(result.shoot, result.item), *(f" · {part}" for part in details if part)]


def items(links: Links, standings: Standings, page: int) -> View:
    shoot, results = standings.shoot, standings.results
    rows, paging = paged(shoot, len(results), page, ListItems)
    dropped = [item for item in shoot.items.values() if item.dropped and not item.add_undone]
    lines = [
        heading(shoot, count(len(results), "item")),
        *(row(links, result) for result in results[rows]),
    ]
    if dropped:
        lines.append(["Dropped: ", *links.items(shoot, dropped, 5)])
    return text(*lines) + paging


def todo(links: Links, shoot: Shoot, left: Sequence[tuple[Item, list[Ballot]]], page: int) -> View:
    if shoot.rounds[-1].revealed:
        return text("The blind votes are revealed, and this round takes no more.")
    if not left:
        return text("You have voted on everything.")
    rows, paging = paged(shoot, len(left), page, Todo)
    title = heading(shoot, f"{count(len(left), 'item')} that you have not judged")
    lines = (todo_row(links, shoot, item, ballots) for item, ballots in left[rows])
    vote = button("Vote here, one at a time", DealBallot(), shoot)
    return text(title, *lines) + paging + buttons(vote)


def todo_row(links: Links, shoot: Shoot, item: Item, ballots: list[Ballot]) -> Line:
    title = links.link(shoot, ballots[0], item.label)
    if isinstance(ballots[0], Shot):
        return [title, f" · {count(len(ballots), 'shot')}"]
    if not ballots[0].ts:
        return [title, " · no card yet"]
    return [title]


def tallies(links: Links, shoot: Shoot, by_item: Sequence[tuple[Item, list[Tally]]]) -> View:
    """The largest first, as those decide most."""
    counting = []
    for item, of_item in by_item:
        numbered = enumerate(of_item, 1)
        counting += [(item, position, tally) for position, tally in numbered if not tally.undone]
    counting.sort(key=lambda row: -(row[2].up + row[2].down))
    hidden = "Tallies of a blind round are left out until the reveal." if shoot.sealed else None
    if not counting:
        return text("No tally counts here.") + note(hidden)
    lines = [_tally_row(links, shoot, *row) for row in counting[:PAGE]]
    voids = []
    for item, position, tally in counting[:_VOID_BUTTONS]:
        void = VoidTally(item.number, position, digest=digest(tally.id))
        voids.append(button(f"Void {item.number}.{position}", void, shoot))
    rest = (
        f"Left out: {count(len(counting) - PAGE, 'smaller one')}." if len(counting) > PAGE else None
    )
    title = heading(shoot, count(len(counting), "tally", "tallies"))
    how: Line = ["Stop one counting with ", links.command("void tally 1.1")]
    return text(title, *lines, how) + note(rest, hidden) + buttons(*voids)


def _tally_row(links: Links, shoot: Shoot, item: Item, position: int, tally: Tally) -> Line:
    by = "a blind voter" if shoot.is_blind(tally.round) else person(tally.person)
    trials = f" · {tally.up:,} up, {tally.down:,} down · by "
    return [bold(f"{item.number}.{position}"), " ", links.item(shoot, item), trials, by]


def shoots(links: Links, channel: Channel) -> View:
    rows = []
    for shoot in list(channel.shoots.values())[-PAGE:]:
        title = shoot.title or "Shoot 1"
        current = " · current" if shoot.number == channel.current else ""
        size = "a poll" if shoot.is_poll else count(len(shoot.live), "item")
        rows.append(f"{shoot.number}. {title} · {size}{current}")
    how: Line = ["Go back to one with ", links.command("resume 1")]
    return text([bold("This channel's shoots")], *rows, how)


def paged(
    shoot: Shoot, length: int, page: int, command: Callable[[int], Command]
) -> tuple[slice, View]:
    pages = max(math.ceil(length / PAGE), 1)
    if page > pages:
        raise UserError(f"There is no page {page}: the list has {count(pages, 'page')}.")
    rows = slice((page - 1) * PAGE, page * PAGE)
    if pages == 1:
        return rows, []
    paging = buttons(
        button("Previous", command(page - 1), shoot, replace=True) if page > 1 else None,
        button("More", command(page + 1), shoot, replace=True) if page < pages else None,
    )
    return rows, note(f"Page {page} of {pages}") + paging


def closing_line(closes_at: float | None) -> Line:
    if closes_at is None:
        return ""
    in_utc = describe(datetime.fromtimestamp(closes_at, UTC))
    return ["Voting closes ", moment(closes_at, in_utc)]
