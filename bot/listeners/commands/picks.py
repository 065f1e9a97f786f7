"""The picks, an owner's swaps, and confirming the shortlist."""

import asyncio
from dataclasses import replace

from bot.listeners.commands.context import CommandContext
from bot.listeners.commands.handler import Answer, Topic, handles
from bot.shoot import choosing, swaps
from bot.shoot.commands.base import Command
from bot.shoot.commands.deciding import (
    Confirm,
    OfferSwap,
    Pick,
    SetShortlist,
    SetSwaps,
    SwapItems,
)
from bot.shoot.commands.sheets import Export
from bot.shoot.commands.teams import RuleOut
from bot.shoot.errors import UserError
from bot.shoot.model import Settlement, Shoot, Shortlist, Swap
from bot.shoot.parsing.lookup import nothing_here
from bot.shoot.results.selection import Selection
from bot.shoot.results.splits import Split
from bot.shoot.results.standings import Standing, Standings
from bot.shoot.results.todo import todo
from bot.store.votes.splits import splits
from bot.views import notices, picks
from bot.views.blocks import View, bold, button, buttons, note, text


@handles(
    Pick,
    Topic.BASICS,
    {"pick 2": "says which are safe, too close to call and out"},
)
async def pick(context: CommandContext, command: Pick) -> View:
    shoot = ruled = context.shoot
    competing = len(shoot.in_round)
    if command.k and competing and command.k > competing and not context.undoing:
        raise UserError(f"There are only {competing:,} items to pick from.", "pick 1")
    if command.cap and not any(shoot.categories) and not context.undoing:
        raise UserError("No item has a category yet.", "category 1 Bras")
    if command.k is not None:
        ruled = replace(ruled, target=command.k, cap=command.cap)
    if command.judges is not None:
        ruled = replace(ruled, judges=command.judges)
    if ruled != shoot and await context.is_owner():
        context.undo_with("change of the target", _back_to(shoot))
        context.save(ruled)
    is_cleared = context.undoing and not ruled.has_target
    return [] if is_cleared else await _picks(context, ruled)


def _back_to(shoot: Shoot) -> Pick:
    return Pick(shoot.target, shoot.cap, shoot.judges)


@handles(
    RuleOut,
    Topic.TEAMS,
    {"rule out 2 because it twists": "keeps an item out of the picks"},
    owners_only=True,
)
async def rule_out(context: CommandContext, command: RuleOut) -> View:
    shoot, item = context.shoot, context.item(command.item)
    context.undo_with(f"ruling out of {item.label}", SetSwaps(shoot.swaps))
    context.save(swaps.ruled_out(shoot, item, command.reason))
    return text(f"{item.label} is ruled out, and keeps its votes.")


@handles(
    SwapItems,
    Topic.DECIDING,
    {"swap in 1 because the client asked": "overrules a pick; swap in 3 for 2 names both"},
    owners_only=True,
)
async def swap(context: CommandContext, command: SwapItems) -> Answer:
    _require_target(context)
    into = context.item(command.into) if command.into else None
    out = context.item(command.out) if command.out else None
    standings = await context.results.standings(context.shoot)
    swapped = swaps.swapped(standings, into, out, command.reason)
    return await context.run(SetSwaps(swapped.swaps))


@handles(OfferSwap, owners_only=True)
async def offer_swap(context: CommandContext, command: OfferSwap) -> View:
    standings = await context.results.standings(context.shoot)
    ranked = await asyncio.to_thread(standings.rank, standings.target)
    out = context.item(command.out) if command.out else None
    return picks.swap_offer(context.shoot, ranked, out)


@handles(SetSwaps, owners_only=True)
async def set_swaps(context: CommandContext, command: SetSwaps) -> View:
    context.undo_with("swap", SetSwaps(context.shoot.swaps))
    context.save(replace(context.shoot, swaps=command.swaps))
    return await _picks(context)


@handles(Confirm, Topic.DECIDING, {"confirm": "keeps and posts the shortlist"}, owners_only=True)
async def confirm(context: CommandContext, command: Confirm) -> View:
    if command.items is None and not command.k:
        _require_target(context)
    if runoff := choosing.open_runoff(context.shoot, context.request.at):
        return notices.runoff_under_way(context.links, context.shoot, runoff)
    if await context.must_wait():
        context.after_repair(command)
        return notices.waiting("confirm the shortlist")
    before = context.shoot
    standings = await context.results.standings(before)
    k = standings.target if before.has_target else command.k or len(command.items or ())
    if _is_stale(command, standings.shortlist(k)):
        stale = text([bold("The picks have changed since that list, so nothing was confirmed.")])
        return stale + await _picks(context)
    standings = replace(standings, shoot=_with_tie_settled(standings, k, command))
    k = standings.shoot.target or k
    inverse: list[Command] = []
    if standings.shoot != before:
        context.save(standings.shoot)
        inverse = [SetSwaps(before.swaps), _back_to(before)]
        context.undo_with("choice in the tie", *inverse)
    chosen, tied, _ = standings.shortlist(k)
    if tied:
        ranked = await asyncio.to_thread(standings.rank, k)
        by_group = await _by_group(context, ranked.tied)
        return picks.tie(context.links, context.shoot, ranked, by_group)
    picked = set(chosen)
    best_first = [number for number in standings.order if number in picked]
    return await _publish(context, best_first, _settlement(standings, command), inverse)


def _is_stale(command: Confirm, selection: Selection) -> bool:
    if command.take and command.take not in selection.tied:
        return True
    chosen = selection.sure + selection.tied if command.longer else selection.sure
    return command.items is not None and set(command.items) != set(chosen)


def _with_tie_settled(standings: Standings, k: int, command: Confirm) -> Shoot:
    """As far as the owner has settled it. A tie also fixes how many are being picked."""
    shoot = standings.shoot
    sure, tied, _ = standings.shortlist(k)
    if not tied:
        return shoot
    if command.longer and not shoot.cap:
        return replace(shoot, target=len(sure) + len(tied))
    taken = (Swap(command.take, True, swaps.TIE_REASON),) if command.take else ()
    target = shoot.target if shoot.has_target else k
    return replace(shoot, target=target, swaps=shoot.swaps + taken)


def _settlement(standings: Standings, command: Confirm) -> Settlement:
    if command.longer:
        return "longer list"
    if any(swap.reason == swaps.TIE_REASON for swap in standings.shoot.swaps):
        return "owner's choice"
    return "run-off" if any(counts.voters for _, counts in standings.runoffs) else ""


async def _publish(
    context: CommandContext, chosen: list[int], settled_by: Settlement, inverse: list[Command]
) -> View:
    shoot = context.shoot
    if not chosen:
        raise UserError("There is nothing left to pick.", "list", runnable=True)
    live_swaps = tuple(swap for swap in shoot.swaps if not shoot.items[swap.item].dropped)
    export = buttons(button("Export", Export(), shoot))
    if (set(chosen), live_swaps) == (set(shoot.shortlist.items), shoot.shortlist.swaps):
        return text("That shortlist is confirmed already.") + export
    await context.run(SetShortlist(tuple(chosen), live_swaps, settled_by))
    context.undo_with(context.undo_name, *inverse, *context.inverse)
    return text("The shortlist is kept, and posted in the channel.") + export


@handles(SetShortlist, owners_only=True)
async def set_shortlist(context: CommandContext, command: SetShortlist) -> View:
    last = context.shoot.shortlist
    inverse = SetShortlist(last.items, last.swaps, last.settled_by)
    context.undo_with("confirming the shortlist", inverse)
    shortlist = Shortlist(command.items, command.swaps, last.serial + 1, command.settled_by)
    context.save(replace(context.shoot, shortlist=shortlist))
    return []


async def _picks(context: CommandContext, ruled: Shoot | None = None) -> View:
    """`ruled` is the shoot under the rule that was asked about, which may not have been kept."""
    shoot = ruled or context.shoot
    if not shoot.in_round:
        raise nothing_here()
    is_owner = bool(await context.is_owner())
    standings = await context.results.standings(shoot)
    ranked = await asyncio.to_thread(standings.rank, standings.target)
    by_group = await _by_group(context, ranked.chosen + ranked.tied)
    view = picks.picks(context.links, shoot, ranked, by_group)
    if not is_owner and (shoot != context.shoot or not shoot.has_target):
        view += note("Only an owner's pick sets how many to choose.")
    left = todo(shoot, await context.results.judged(shoot, context.person))
    can_vote = bool(left) and not shoot.is_closed(context.request.at)
    return view + picks.pick_buttons(shoot, ranked, owner=is_owner, can_vote=can_vote)


async def _by_group(context: CommandContext, standings: list[Standing]) -> list[Split]:
    shoot = context.shoot
    items = [standing.item for standing in standings]
    return await splits(context.services.store, shoot, items) if shoot.groups else []


def _require_target(context: CommandContext) -> None:
    if not context.shoot.has_target:
        raise UserError("First say how many to pick.", "pick 8")
