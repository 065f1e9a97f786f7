"""Who thinks what and why, and who is still to vote."""

import asyncio
from dataclasses import replace

from bot.listeners.commands.context import CommandContext
from bot.listeners.commands.handler import Answer, Topic, WithoutShoot, handles
from bot.shoot import groups, rounds
from bot.shoot.commands.deciding import TopBy, TopOfCategory
from bot.shoot.commands.teams import (
    AddToGroup,
    ListGroups,
    Remind,
    RemindBeforeClose,
    SetGroups,
    SetReminders,
    Who,
    Why,
)
from bot.shoot.errors import UserError
from bot.shoot.results.figures import count
from bot.store.outbox import jobs
from bot.store.votes import reasons, splits, voters
from bot.views import forms, ranking, side_by_side, teams
from bot.views.blocks import View, text


@handles(ListGroups, Topic.TEAMS, {"group": "lists the groups; group client @name @name makes one"})
async def list_groups(context: CommandContext, _: ListGroups) -> View:
    return teams.groups(context.shoot)


@handles(AddToGroup, owners_only=True, without_shoot=WithoutShoot.BEGIN_ONE)
async def add_to_group(context: CommandContext, command: AddToGroup) -> Answer:
    shoot = context.shoot
    if not command.people:
        instead = UserError("Say who is in it.", "group client @name")
        return await context.open_form(forms.group_form(shoot, command.name), instead)
    changed = groups.with_members(shoot.groups, command.name, command.people)
    return await context.run(SetGroups(changed, shoot.judges))


@handles(SetGroups, owners_only=True)
async def set_groups(context: CommandContext, command: SetGroups) -> View:
    shoot = context.shoot
    context.undo_with("change of the groups", SetGroups(shoot.groups, shoot.judges))
    shoot = replace(shoot, groups=command.groups)
    judges = command.judges if command.judges in groups.names(shoot) else ""
    context.save(replace(shoot, judges=judges))
    return teams.groups(context.shoot)


@handles(
    TopBy,
    Topic.TEAMS,
    {
        "top by group": "shows where groups disagree",
        "top by round": "sets the rounds side by side",
        "top by category": "ranks each category; top Bras, one. Try pick 2 per category",
    },
)
async def top_by(context: CommandContext, command: TopBy) -> View:
    shoot, links = context.shoot, context.links
    standings = await context.results.standings(shoot)
    if command.what == "group":
        by_group = await splits.splits(context.services.store, shoot, shoot.live)
        view = await asyncio.to_thread(side_by_side.groups, links, standings, by_group)
    elif command.what == "round":
        view = await asyncio.to_thread(side_by_side.rounds, links, standings)
    else:
        view = await asyncio.to_thread(side_by_side.categories, links, standings)
    return context.illustrate(command, view, for_me=False)


@handles(TopOfCategory)
async def top_of_category(context: CommandContext, command: TopOfCategory) -> View:
    items = context.shoot.categories.get(command.category)
    if not items:
        raise UserError("No item is in that category now.", "top by category", runnable=True)
    standings = await context.results.standings(context.shoot)
    among_them = standings.only({item.number for item in items})
    ranked = await asyncio.to_thread(among_them.rank, context.shoot.cap or 1)
    view = ranking.top(context.links, context.shoot, ranked, items[0].category)
    return context.illustrate(command, view, for_me=False)


@handles(Why, Topic.TEAMS, {"why 1": "lists the reasons given for and against"})
async def why(context: CommandContext, command: Why) -> View:
    item = context.item(command.item, dropped_too=True)
    given = await reasons.of_item(context.services.store, context.shoot, item)
    return teams.reasons(context.links, context.shoot, item, given)


@handles(Who, Topic.TEAMS, {"who": "shows how far each member has got"})
async def who(context: CommandContext, _: Who) -> View:
    await context.require_bot()
    request = context.request
    address = request.channel, request.id, context.shoot.number
    context.change.enqueue(jobs.ListTurnout(*address, request.person, request.thread))
    return []


@handles(Remind, Topic.TEAMS, {"remind": "writes to each who has not finished"}, owners_only=True)
async def remind(context: CommandContext, _: Remind) -> View:
    context.require_open()
    rounds.require_unrevealed(context.shoot, context.shoot.round)
    await context.require_bot()
    context.change.enqueue(
        jobs.RemindAll(context.channel.id, context.request.id, context.shoot.number)
    )
    return text(
        "Reminding each who has not finished, unless they had a reminder in the last hour or "
        "have turned them off."
    )


@handles(
    RemindBeforeClose,
    Topic.TEAMS,
    {"remind before close": "does so once, 30 minutes before a timed close"},
    owners_only=True,
)
async def remind_before_close(context: CommandContext, command: RemindBeforeClose) -> View:
    shoot = context.shoot
    context.undo_with("change of the reminder", RemindBeforeClose(shoot.remind_minutes))
    context.save(replace(shoot, remind_minutes=command.minutes))
    if not command.minutes:
        return text("Nobody will be reminded before the close.")
    when = count(max(round(command.minutes), 1), "minute")
    untimed = " Voting has no time to close yet." if shoot.closes_at is None else ""
    return text(f"Whoever has not finished is reminded {when} before voting closes.{untimed}")


@handles(
    SetReminders,
    Topic.TEAMS,
    {"remind off": "stops your own reminders"},
    without_shoot=WithoutShoot.GO_AHEAD,
)
async def set_reminders(context: CommandContext, command: SetReminders) -> View:
    voters.set_reminders(context.change, context.person, on=command.on)
    if command.on:
        return text("You get reminders again.")
    return text(
        ["You get no more reminders. To get them again, type ", context.links.command("remind on")]
    )
