"""Polls, run-offs and culls."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace

from bot.listeners.commands.context import CommandContext
from bot.listeners.commands.handler import Topic, WithoutShoot, handles
from bot.listeners.commands.people import with_people_named
from bot.shoot import choosing, photo_items, polls
from bot.shoot.choices import Choice, ChoiceKind, Picks
from bot.shoot.commands.base import Command
from bot.shoot.commands.choices import (
    AddOptions,
    Choose,
    CloseRunoff,
    Cull,
    PickOption,
    ReopenRunoff,
    RestorePicks,
    ShowOptions,
    StartPoll,
    StartRunoff,
    WithdrawChoice,
)
from bot.shoot.commands.deciding import Confirm, Pick
from bot.shoot.commands.items import UndoAdd
from bot.shoot.errors import UserError
from bot.shoot.model import Shoot
from bot.shoot.parsing.words import Words
from bot.shoot.results.figures import count
from bot.shoot.rounds import require_unrevealed
from bot.shoot.text import fold
from bot.store.votes import picks
from bot.views import choices, forms, notices
from bot.views.blocks import View, button, buttons, text


@handles(
    StartPoll,
    Topic.BASICS,
    {"poll Which logo? Fox; Owl; Bear": "posts one message on which everyone picks one"},
    without_shoot=WithoutShoot.GO_AHEAD,
)
async def start_poll(context: CommandContext, command: StartPoll) -> View:
    command = replace(command, options=await with_people_named(context, command.options))
    if command.upload:
        no_items = Shoot(context.channel.id, 0, (), 0)
        options = photo_items.entries_for(command.options, command.upload, no_items)
        command = replace(command, options=options)
    if not command.options:
        instead = UserError("Say what to choose among.", "poll Which logo? Fox; Owl; Bear")
        form = forms.poll_form(context.channel.id, command.question)
        return await context.open_form(form, instead)
    await context.require_bot()
    poll = polls.new_poll(context.channel, command, context.person, context.request.at)
    context.save(poll)
    context.shoot_number = poll.number
    context.undo_with("poll", WithdrawChoice(1))
    return text(f"Your poll is going up, with {count(len(poll.live), 'option')}.")


@handles(
    AddOptions,
    Topic.DECIDING,
    {"option Wolf": "adds to a poll"},
    without_shoot=WithoutShoot.GO_AHEAD,
    for_polls=True,
)
async def add_options(context: CommandContext, command: AddOptions) -> View:
    poll = context.shoot if context.request.shoot else context.channel.newest_poll
    if not poll or not poll.is_poll:
        raise UserError("There is no poll here to add to.", "poll Which logo? Fox; Owl; Bear")
    context.shoot_number = poll.number
    (choice,) = poll.choices
    choosing.require_open(poll, choice, context.request.at, time.time())
    if not choice.anyone_adds:
        await context.require_owner("add options to this poll")
    if not command.options:
        instead = UserError("Say what to add.", "option Wolf")
        return await context.open_form(forms.option_form(poll), instead)
    options = await with_people_named(context, command.options)
    context.save(polls.with_options(poll, options, context.person))
    offered = {item.number for item in poll.live}
    new = tuple(item.number for item in context.shoot.live if item.number not in offered)
    if any(item.locked and item.number in new for item in poll.items.values()):
        await context.require_owner("bring back what an owner dropped")
    if not new:
        return text("The poll has that already.")
    context.undo_with(f"adding {count(len(new), 'option')}", UndoAdd(new))
    return text(f"Added {count(len(new), 'option')} to the poll.")


@handles(
    Choose,
    Topic.DECIDING,
    {"choose 2": "picks in the newest poll or run-off; choose 1.3, in a cull"},
    for_polls=True,
    without_shoot=WithoutShoot.GO_AHEAD,
)
async def choose(context: CommandContext, command: Choose) -> View:
    if keys := Words("choose", command.text, context.shoot, 0).shots():
        item, _ = context.shoot.ballots[keys[0]]
        culls = choosing.culls_of(context.shoot, item)
        if not culls:
            raise UserError(f"{item.label} has no cull.", f"cull #{item.number}", runnable=True)
        return await _answer(context, culls[0], keys)
    shoot, choice = _meant_choice(context, command.text)
    context.shoot_number = shoot.number
    if fold(command.text) in ("none", "nothing") and fold(command.text) not in shoot.named:
        return await _answer(context, choice, [])
    numbers = Words("choose", command.text, shoot, 0).items()
    return await _answer(context, choice, [str(number) for number in numbers])


def _meant_choice(context: CommandContext, typed: str) -> tuple[Shoot, Choice]:
    """The one whose thread this is, or else the newest open poll or run-off."""
    channel, request = context.channel, context.request
    for choice in context.shoot.choices if request.thread else ():
        if choice.ts == request.thread:
            return context.shoot, choice
    candidates = []
    for shoot in channel.shoots.values():
        if shoot.is_poll or shoot.number in (channel.current, request.shoot):
            candidates += [
                (shoot, each) for each in shoot.choices if each.kind is not ChoiceKind.CULL
            ]

    def likelihood(candidate: tuple[Shoot, Choice]) -> tuple[bool, float]:
        shoot, choice = candidate
        return not choosing.is_closed(shoot, choice, request.at), choice.started

    if not candidates and typed.isdigit() and context.shoot.live:
        question = f"There is no poll or run-off here. Is that the best {typed}, or a vote?"
        raise UserError(question, f"pick {typed}", f"#{typed} up", runnable=True)
    if not candidates:
        raise UserError("There is no poll or run-off here.", "poll Which logo? Fox; Owl; Bear")
    return max(candidates, key=likelihood)


@handles(PickOption, for_polls=True)
async def pick_option(context: CommandContext, command: PickOption) -> View:
    choice = _choice(context, command.choice)
    if not command.option:
        return await _answer(context, choice, [])
    if command.on and choice.most == 1:
        return await _answer(context, choice, [command.option])
    _require_pickable(context, choice)
    old = await _own_picks(context, choice)
    amended = choosing.with_pick if command.on else choosing.without_pick
    at = max(old.at, context.request.at)  # these taps add up, in whichever order they arrive
    return _record(context, choice, old, amended(context.shoot, choice, old, command.option, at))


async def _answer(context: CommandContext, choice: Choice, picked: Sequence[str]) -> View:
    """Replaces the person's answer, unless a later one has overtaken this."""
    _require_pickable(context, choice)
    new = choosing.answer(context.shoot, choice, picked, context.request.at)
    old = await _own_picks(context, choice)
    if old.at > new.at:
        return _told(context, choice, old)
    return _record(context, choice, old, new)


def _require_pickable(context: CommandContext, choice: Choice) -> None:
    shoot, request = context.shoot, context.request
    choosing.require_open(shoot, choice, request.at, time.time())
    if choosing.is_blind(shoot, choice) and request.public:
        raise UserError(
            f"This {choice.kind.value} is blind and everyone can see that message, so it was not "
            "counted. Delete it, and use the buttons."
        )


def _record(context: CommandContext, choice: Choice, old: Picks, new: Picks) -> View:
    picks.record(context.change, context.shoot, choice, context.person, new)
    if not new.says_the_same(old):
        context.undo_with("pick", RestorePicks(choice.number, old, new))
    return _told(context, choice, new)


def _told(context: CommandContext, choice: Choice, own: Picks) -> View:
    return choices.picked(context.shoot, choice, own if own.is_answer else None)


@handles(ShowOptions, for_polls=True)
async def show_options(context: CommandContext, command: ShowOptions) -> View:
    return choices.options(context.shoot, _choice(context, command.choice))


@handles(RestorePicks, for_polls=True)
async def restore_picks(context: CommandContext, command: RestorePicks) -> View:
    choice, now = _choice(context, command.choice), context.request.at
    choosing.require_open(context.shoot, choice, now, time.time())
    own = await _own_picks(context, choice)
    if command.left and not own.says_the_same(command.left):
        raise UserError("You have picked again since, and that would be lost.")
    return _record(context, choice, own, replace(command.picks or Picks(), at=now))


@handles(
    StartRunoff,
    Topic.DECIDING,
    {"runoff": "has everyone pick among the close calls; runoff close ends it"},
    owners_only=True,
)
async def start_runoff(context: CommandContext, command: StartRunoff) -> View:
    shoot, now = context.shoot, context.request.at
    if under_way := choosing.open_runoff(shoot, now):
        return notices.runoff_under_way(context.links, shoot, under_way)
    if shoot.sealed:
        raise UserError(
            "The close calls are not known until the blind votes are revealed.", "reveal"
        )
    if await context.must_wait():
        context.after_repair(command)
        return notices.waiting("start the run-off")
    await context.require_bot()
    standings = await context.results.standings(shoot)
    items, places = await asyncio.to_thread(standings.contested, standings.target)
    reset_target: list[Command] = [] if shoot.has_target else [Pick(0)]
    shoot, choice = choosing.with_new(
        shoot if shoot.has_target else replace(shoot, target=standings.target),
        ChoiceKind.RUNOFF,
        now,
    )
    choice = replace(
        choice,
        items=tuple(sorted(items)),  # their order would sway the picks
        most=places,
        blind=command.blind or shoot.is_blind(shoot.round),
        closes_at=now + command.minutes * 60 if command.minutes else None,
    )
    context.save(shoot.with_choice(choice))
    context.undo_with("run-off", WithdrawChoice(choice.number), *reset_target)
    return text(f"Posting a run-off among {len(items)} items, for {count(places, 'place')}.")


@handles(CloseRunoff, owners_only=True)
async def close_runoff(context: CommandContext, command: CloseRunoff) -> View:
    shoot, now = context.shoot, context.request.at
    choice = choosing.open_runoff(shoot, now)
    if not choice or command.choice not in (0, choice.number):
        raise UserError("No such run-off is open.", "pick", runnable=True)
    context.save(shoot.with_choice(replace(choice, closes_at=now)))
    context.undo_with("closing of the run-off", ReopenRunoff(choice.number, choice.closes_at))
    return text("The run-off is closed.") + buttons(
        button("Confirm the shortlist", Confirm(), shoot)
    )


@handles(ReopenRunoff, owners_only=True)
async def reopen_runoff(context: CommandContext, command: ReopenRunoff) -> View:
    shoot, choice = context.shoot, _choice(context, command.choice)
    if choice.blind:
        raise UserError("Its blind counts are out, and a later pick would give itself away.")
    if choice not in choosing.runoffs(shoot)[-1:]:
        raise UserError("Another run-off or round has begun since.")
    context.save(shoot.with_choice(replace(choice, closes_at=command.closes_at)))
    return []


@handles(WithdrawChoice, owners_only=True, for_polls=True)
async def withdraw(context: CommandContext, command: WithdrawChoice) -> View:
    shoot, choice = context.shoot, _choice(context, command.choice)
    if choosing.is_closed(shoot, choice, context.request.at):
        raise UserError("It has closed since, and its result is out.")
    answers = await picks.answers(context.services.store, shoot, choice)
    if answers.keys() - {context.person}:
        raise UserError("Others have voted in it since. You can close it.")
    if shoot.is_poll and any(item.by != context.person for item in shoot.live):
        raise UserError("Others have added to it since. You can close it.")
    context.save(shoot.with_choice(replace(choice, withdrawn=True)))
    return []


@handles(
    Cull, Topic.ITEMS, {"cull 1": "has everyone pick favourite shots; cull all, of every item"}
)
async def cull(context: CommandContext, command: Cull) -> View:
    shoot = context.shoot
    context.require_open()
    require_unrevealed(shoot, shoot.round)
    await context.require_bot()
    asked = [context.item(number) for number in command.items] or shoot.in_round
    items = [item for item in asked if item.viewable_shots]
    if not items:
        raise UserError("There are no shots to cull. Post photos in an item's thread first.")
    context.save(choosing.with_culls_posted(shoot, items, context.request.at))
    context.undo_with("cull")
    return text(f"Posting a contact sheet for {count(len(items), 'item')}.")


def _choice(context: CommandContext, number: int) -> Choice:
    if number > len(context.shoot.choices):  # the channel was erased since
        raise UserError("That is not being voted on any more.")
    return context.shoot.choices[number - 1]


async def _own_picks(context: CommandContext, choice: Choice) -> Picks:
    store = context.services.store
    return await picks.of_person(store, context.change, context.shoot, choice, context.person)
