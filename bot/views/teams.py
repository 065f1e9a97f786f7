"""Groups, reasons, and who is still to vote."""

from collections.abc import Sequence

from bot.shoot.ballots import BallotKey, Shot
from bot.shoot.commands.deciding import TopBy
from bot.shoot.commands.teams import AddToGroup, ListGroups, Remind, SetReminders
from bot.shoot.commands.voting import DealBallot
from bot.shoot.covers import cover
from bot.shoot.model import Item, Shoot
from bot.shoot.reasons import Reason
from bot.shoot.results.figures import count
from bot.shoot.results.turnout import Turnout
from bot.views.ballots import shot_label
from bot.views.blocks import (
    Line,
    Links,
    View,
    acting_on,
    bold,
    button,
    buttons,
    channel_link,
    joined,
    note,
    person,
    rows_with_covers,
    text,
)
from bot.views.lists import PAGE, closing_line, heading

_REASONS_A_SIDE = 20
_MEMBERS_NAMED = 30
_EQUAL = "All votes count the same. With the picks, I say which of them a group is against."


def groups(shoot: Shoot) -> View:
    lines: list[Line] = []
    for group in shoot.groups:
        members = joined(", ", ([person(id)] for id in group.members[:_MEMBERS_NAMED]))
        more = len(group.members) - _MEMBERS_NAMED
        lines.append([bold(f"{group.name}: "), *members, f" and {more} more" if more > 0 else ""])
    rest = "Everyone else is the crew." if lines else "There are no groups yet, such as the client."
    weight = f"Only the votes of “{shoot.judges}” decide." if shoot.judges else _EQUAL
    return text(*lines, rest, weight if lines else None) + buttons(
        button("Where they disagree", TopBy("group"), shoot) if lines else None,
        button("Add to a group", AddToGroup(), shoot),
    )


def reasons(links: Links, shoot: Shoot, item: Item, given: Sequence[Reason]) -> View:
    view = rows_with_covers(
        [(["Why people voted as they did on ", links.item(shoot, item)], cover(item))]
    )
    for title, up in (("👍 For", True), ("👎 Against", False)):
        side = [reason for reason in given if reason.up == up]
        lines = [_reason_line(shoot, item, reason) for reason in side[-_REASONS_A_SIDE:]]
        more = f"… and {len(side) - len(lines):,} more" if len(side) > len(lines) else ""
        if side:
            view += text([bold(f"{title} ({len(side):,})")], *lines, more)
    if not given:
        example = links.command(f"{item.number} down because the strap twists")
        view += text(["No reasons to show. Give one with ", example])
    for swap in shoot.swaps:
        if swap.item == item.number and swap.reason:
            view += text(f"An owner put it {'in' if swap.into else 'out'}: {swap.reason}")
    if item.newest_card:
        view += text([links.link(shoot, item.newest_card, "Read the replies in its thread")])
    return view + note("Blind reasons are hidden until the reveal." if shoot.sealed else None)


def _reason_line(shoot: Shoot, item: Item, reason: Reason) -> Line:
    _, ballot = shoot.ballots.get(reason.ballot, (None, None))
    round = BallotKey.parse(reason.ballot).round
    where = [
        shot_label(item, ballot).lower() if isinstance(ballot, Shot) else "",
        shoot.round_name(round) if shoot.round > 1 else "",
    ]
    line = [f"“{reason.text}”", *(f" · {part}" for part in where if part)]
    return [*line, " · ", person(reason.person)] if reason.person else line


def turnout(shoot: Shoot, turnouts: Sequence[Turnout]) -> View:
    """Those who are furthest behind come first."""
    in_order = sorted(turnouts, key=lambda each: (not each.left, each.judged))
    finished = sum(not each.left for each in turnouts)
    lines: list[Line] = []
    for each in in_order[:PAGE]:
        state = f"{each.judged:,} of {len(shoot.in_round):,}" if each.judged else "not started"
        lines.append([person(each.person), f" · {state}", "" if each.left else " · finished"])
    more = f"… and {len(in_order) - PAGE:,} more" if len(in_order) > PAGE else ""
    title = heading(shoot, f"{finished:,} of {count(len(turnouts), 'person', 'people')} finished")
    view = text(title, *lines, more) + note(
        "Finished means that no more of their votes are needed."
    )
    return view + buttons(
        button("Remind the rest", Remind(), shoot) if finished < len(turnouts) else None,
        button("Client and crew", ListGroups(), shoot)
        if shoot.groups
        else button("Name the client", AddToGroup(), shoot),
    )


def reminder(shoot: Shoot) -> View:
    subject = f"{shoot.title}: " if shoot.title else ""
    view = text(
        ["Your votes are still wanted in ", channel_link(shoot.channel), "."],
        f"{subject}{count(len(shoot.in_round), 'item')} to judge, a tap each.",
        shoot.question,
        closing_line(shoot.closes_at),
    )
    view += buttons(
        button("Vote now", DealBallot(), shoot, primary=True),
        button("Stop reminding me", SetReminders(on=False)),
    )
    return acting_on(shoot.channel, view)
