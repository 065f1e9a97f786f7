"""Showing, moving and voiding shots, and naming covers and selects."""

from dataclasses import replace

from bot.listeners.commands.context import CommandContext
from bot.listeners.commands.handler import Topic, handles
from bot.shoot import filing, limits
from bot.shoot.ballots import Shot
from bot.shoot.commands.shots import (
    ListSelects,
    ListShots,
    MoveShot,
    OfferSelects,
    PostShots,
    SetCover,
    SetSelect,
    ShowShots,
    VoidShot,
)
from bot.shoot.errors import UserError
from bot.shoot.model import BallotRef
from bot.shoot.results.shots import ShotResult
from bot.store.outbox import jobs
from bot.views import shots
from bot.views.ballots import shot_label
from bot.views.blocks import View, button, buttons, text


@handles(ListShots, Topic.ITEMS, {"shots 1": "lists an item's photos, best first"})
async def list_shots(context: CommandContext, command: ListShots) -> View:
    item = context.item(command.item, dropped_too=True)
    results = await context.results.shots(context.shoot, item)
    # A tap is answered where it was made, unless only a contact sheet can show the shots.
    in_place = bool(context.request.press) and not command.share and shots.can_show_all(item)
    view = shots.ranked(context.links, context.shoot, results, large=in_place)
    return context.illustrate(command, view, for_me=not in_place) if item.viewable_shots else view


@handles(ShowShots, Topic.ITEMS, {"1.1": "shows a shot; 1.1 up votes, and compare 1.1 1.2 works"})
async def show_shots(context: CommandContext, command: ShowShots) -> View:
    if len(command.ballots) > limits.COMPARED_ITEMS:
        raise UserError(f"Compare takes at most {limits.COMPARED_ITEMS} shots.")
    shown = []
    for key in command.ballots:
        ref = _shot(context, key)
        results = await context.results.shots(ref.shoot, ref.item)
        found = (each for each in results.ranked if each.shot.key == key)
        shown.append((results, next(found, ShotResult(ref.ballot))))
    return shots.side_by_side(context.links, context.shoot, shown)


@handles(PostShots)
async def post_shots(context: CommandContext, command: PostShots) -> View:
    context.require_open()
    item = context.item(command.item)
    context.save(filing.with_shots_posted(context.shoot, item))
    return text(
        ["Each shot gets a message in the thread of ", context.links.item(context.shoot, item)]
    )


@handles(SetCover, Topic.ITEMS, {"cover 1.1": "makes a shot its item's cover"})
async def set_cover(context: CommandContext, command: SetCover) -> View:
    item = context.item(command.item)
    maker = _viewable(context, command.ballot).photo.by if command.ballot else item.by
    await context.require_say_over(item.by if context.person == item.by else maker)
    context.undo_with(
        f"change of the cover of {item.label}", SetCover(item.number, item.cover_shot)
    )
    context.save(context.shoot.with_items([replace(item, cover_shot=command.ballot)]))
    what = "is now that shot" if command.ballot else "follows the votes"
    return text(["The cover of ", context.links.item(context.shoot, item), f" {what}."])


@handles(SetSelect, Topic.ITEMS, {"select 1.1": "overrules an item's select"}, owners_only=True)
async def set_select(context: CommandContext, command: SetSelect) -> View:
    item = context.item(command.item)
    what = "follows the votes"
    if command.ballot:
        what = f"is now {_viewable(context, command.ballot).photo.name}"
    inverse = SetSelect(item.number, item.selected_shot)
    context.undo_with(f"change of the select of {item.label}", inverse)
    context.save(context.shoot.with_items([replace(item, selected_shot=command.ballot)]))
    context.change.enqueue(jobs.ChooseCover(*context.shoot.address, item.number))
    view = text(["The select of ", context.links.item(context.shoot, item), f" {what}."])
    return view + buttons(button("All selects", ListSelects(), context.shoot))


@handles(OfferSelects, owners_only=True)
async def offer_selects(context: CommandContext, command: OfferSelects) -> View:
    if not command.item:
        return shots.which_select(context.links, context.shoot)
    results = await context.results.shots(context.shoot, context.item(command.item))
    return shots.offer_selects(context.links, context.shoot, results, command.start)


@handles(ListSelects, Topic.ITEMS, {"selects": "lists each item's select"})
async def list_selects(context: CommandContext, command: ListSelects) -> View:
    shoot = context.shoot
    items, paging = shots.selects_page(shoot, command.page)
    if not items:
        return text("No item has shots yet. Post photos in an item's thread.")
    results = list((await context.results.shots_of(shoot, items)).values())
    if command.share:
        return context.illustrate(command, shots.shared_selects(context.links, shoot, results))
    view = shots.selects(context.links, shoot, results)
    return context.illustrate(command, view, for_me=False) + paging


@handles(MoveShot, Topic.ITEMS, {"move 1.1 to 2": "moves a shot and its votes"})
async def move(context: CommandContext, command: MoveShot) -> View:
    ref = await _own_shot(context, command.ballot)
    goal = context.item(command.item)
    label = shot_label(ref.item, ref.ballot)
    if goal.number == ref.item.number:
        raise UserError(f"{label} already belongs to {goal.label}.")
    ruled = replace(ref, ballot=await _ruled(context, ref.ballot, command.locked))
    context.save(filing.moved(ruled, goal.number, command.position))
    back = MoveShot(command.ballot, ref.item.number, ref.ballot.position, ref.ballot.locked)
    context.undo_with(f"move of {label.lower()}", back)
    goal = context.item(goal.number)
    now = shot_label(goal, goal.all_shots[-1]).lower()
    link = context.links.item(context.shoot, goal)
    return text([f"{label} is now {now} of ", link, ", with its votes."])


@handles(VoidShot, Topic.ITEMS, {"void 1.2": "stops a shot's votes counting"})
async def void(context: CommandContext, command: VoidShot) -> View:
    ref = await _own_shot(context, command.ballot)
    label = shot_label(ref.item, ref.ballot)
    shot = await _ruled(context, ref.ballot, command.locked)
    context.save(ref.with_ballot(replace(shot, void=command.void)))
    back = VoidShot(command.ballot, ref.ballot.void, ref.ballot.locked)
    context.undo_with(f"change to {label.lower()}", back)
    if command.void:
        return text(f"{label} is void: its votes don't count.")
    return text(f"{label} counts again.")


async def _ruled(context: CommandContext, shot: Shot, was_locked: bool) -> Shot:
    """An owner's word on a shot stands, until they take it back."""
    if context.undoing:
        return replace(shot, locked=was_locked)
    return replace(shot, locked=bool(await context.is_owner()))


async def _own_shot(context: CommandContext, key: str) -> BallotRef[Shot]:
    ref = _shot(context, key)
    await context.require_say_over(ref.ballot.photo.by, locked=ref.ballot.locked)
    return ref


def _viewable(context: CommandContext, key: str) -> Shot:
    ref = _shot(context, key)
    if ref.ballot not in ref.item.viewable_shots:
        raise UserError(f"{shot_label(ref.item, ref.ballot)} is void or deleted.")
    return ref.ballot


def _shot(context: CommandContext, key: str) -> BallotRef[Shot]:
    item, shot = context.shoot.ballots.get(key, (None, None))
    if not item or not isinstance(shot, Shot):
        raise UserError("That shot is not here any more.")
    return BallotRef(context.shoot, item, shot)
