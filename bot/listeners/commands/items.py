"""Adding, changing and showing items."""

from collections.abc import Iterable
from dataclasses import replace

from bot.listeners.commands.context import CommandContext
from bot.listeners.commands.handler import Topic, WithoutShoot, handles
from bot.listeners.commands.people import with_people_named
from bot.shoot import catalogue, limits, photo_items, rounds
from bot.shoot.commands.base import Command
from bot.shoot.commands.items import (
    AddItems,
    AdoptMessage,
    Drop,
    EditItems,
    ListItems,
    Open,
    Restore,
    SetPrior,
    Show,
    UndoAdd,
)
from bot.shoot.entries import Entry
from bot.shoot.errors import UserError
from bot.shoot.model import AnyBallotRef, Item
from bot.shoot.results.figures import count
from bot.shoot.text import fold, shorten, tidy, unformat
from bot.stats.belief import Belief
from bot.store import expiring
from bot.views import forms, guide, lists
from bot.views import item as item_views
from bot.views.blocks import Line, View, text

_MANY_CARDS = 10


@handles(
    AddItems,
    Topic.BASICS,
    {"add Logo A; Logo B": "posts a card for each. Tap 👍 or 👎 on it"},
    without_shoot=WithoutShoot.GO_AHEAD,
)
async def add(context: CommandContext, command: AddItems) -> View:
    if command.likely_names and not command.upload:
        return guide.offer_to_split(command.likely_names, command.entries)
    entries = await with_people_named(context, command.entries)
    if command.upload:
        entries = photo_items.entries_for(entries, command.upload, context.shoot)
    if not entries:
        instead = UserError("Say what to add, or attach photos.", "add Logo A; Logo B")
        return await context.open_form(forms.add_form(context.channel.id), instead)
    await context.prepare_to_add()
    merge = catalogue.merge(context.shoot, entries, context.person, update=False)
    await context.require_say_over(*(item.by for item in merge.updated))
    known = merge.unchanged + merge.updated
    dropped = [item for item in known if item.dropped]
    present = [item for item in known if not item.dropped]
    await _require_say_over(context, dropped)
    fresh = merge.added + [catalogue.restored(item) for item in dropped]
    added_again = [item for item in dropped if item.add_undone]
    shoot = rounds.with_brought_back(merge.shoot.with_items(fresh), added_again)
    context.save(catalogue.opened(shoot, fresh + present))

    inverse: list[Command] = []
    if restored := _numbers(item for item in dropped if not item.add_undone):
        inverse.append(Drop(restored, _locked(dropped)))
    if new := _numbers(merge.added + added_again):
        inverse.append(UndoAdd(new))
    if fresh:
        context.undo_with(f"adding {_names(fresh)}", *inverse)

    no_photos = len(command.upload.files) - len(command.upload.photos) if command.upload else 0
    may_be_a_list = len(entries) == len(merge.added) == 1 and " and " in entries[0].name
    hint = "That is one item. For several, undo this and put ; between the names."
    view = text(
        _line(context, "Added ", merge.added, ". Tap 👍 or 👎 on a card to vote."),
        _line(context, "Restored ", dropped),
        _line(context, "Already here: ", present),
        _still_cut(context, fresh + present),
        hint if may_be_a_list else None,
        f"Skipped {count(no_photos, 'file')}: not a photo." if no_photos else None,
    )
    return view + guide.once_cards_are_up(context.shoot)


@handles(AdoptMessage, without_shoot=WithoutShoot.GO_AHEAD)
async def adopt(context: CommandContext, command: AdoptMessage) -> View:
    ref = _ballot_of_message(context, command.ts)
    if ref:
        return text(["That message already belongs to ", context.links.item(ref.shoot, ref.item)])
    await context.prepare_to_add()
    shoot = context.shoot
    if shoot.is_blind(shoot.round):
        raise UserError(
            "Thumbs on a message can't count in a blind round. Add it by name.", "add Its name"
        )
    catalogue.check_room(shoot, 1)
    number = len(shoot.items) + 1
    words = tidy(unformat(command.text[:1000]))
    name = shorten(words, limits.NAME_CHARACTERS // 2) or f"Message {number}"
    new = Item(number, name, context.person)
    card = replace(
        new.card(shoot.round),
        state="posted",
        messages=(command.ts,),
        thread=command.thread,
        ours=False,
    )
    context.save(shoot.with_items([new.with_ballot(card)]))
    context.undo_with(f"adding {new.label}", UndoAdd((number,)))
    return text(_line(context, "Added ", [new], ". The thumbs already on it count."))


def _ballot_of_message(context: CommandContext, ts: str) -> AnyBallotRef | None:
    """The ballot that a message is, or else the first shot that was made from it."""
    if ref := context.channel.ballot_at(ts):
        return ref
    shots = context.channel.shots_from(ts)
    return shots[0] if shots else None


@handles(
    EditItems,
    Topic.ITEMS,
    {
        "rename 1 Logo One": "renames an item",
        "code 1 WB01": "gives it your own code",
        "category 1 Bras": "sets its category",
    },
    for_polls=True,
)
async def edit(context: CommandContext, command: EditItems) -> View:
    before = [context.item(number, dropped_too=True) for number in command.entries]
    await context.require_say_over(*(item.by for item in before))
    if "prior" in command.fields:
        await context.require_owner("set priors")
    entries = tuple(command.entries.values())
    if command.fields == ("name",) and not context.undoing:
        entries = await with_people_named(context, entries)
    pairs = zip(before, entries, strict=True)
    after = [item.with_fields(entry, command.fields) for item, entry in pairs]
    twin = None if context.undoing else _twin(context, before[0], after[0].entry)
    if twin:
        raise UserError(f"{twin.label} already has that name or code.")
    context.save(context.shoot.with_items(after))
    inverse = EditItems({item.number: item.entry for item in before}, command.fields)
    context.undo_with(f"change to {_names(before)}", inverse)
    code = f" Its code is {after[0].code}." if len(after) == 1 and after[0].code else ""
    if "category" in command.fields and len(command.fields) == 1:
        code = f" Category: {after[0].category or 'none'}."
    return text(_line(context, "Now ", after, f".{code} Votes are kept."))


@handles(Drop, Topic.ITEMS, {"drop 2": "takes an item out and keeps its votes"}, for_polls=True)
async def drop(context: CommandContext, command: Drop) -> View:
    items = await _to_change(context, command.items, dropped=False)
    if not set(command.items).isdisjoint(context.shoot.shortlist.items):
        await context.require_owner("drop what is on the shortlist")
    locked = command.locked
    if not context.undoing and await context.is_owner():
        locked = command.items
    dropped = [replace(item, dropped=True, locked=item.number in locked) for item in items]
    context.save(context.shoot.with_items(dropped))
    context.undo_with(f"dropping {_names(items)}", Restore(_numbers(items)))
    return text(_line(context, "Dropped ", items, ". Votes are kept."))


@handles(UndoAdd, for_polls=True)
async def undo_add(context: CommandContext, command: UndoAdd) -> View:
    items = await _to_change(context, command.items, dropped=False)
    await _require_unused(context, items)
    context.save(context.shoot.with_items(map(catalogue.withdrawn, items)))
    return text(_line(context, "Dropped ", items, ". Votes are kept."))


@handles(
    Restore, Topic.ITEMS, {"restore 2": "brings an item, a shot or a tally back"}, for_polls=True
)
async def restore(context: CommandContext, command: Restore) -> View:
    items = await _to_change(context, command.items, dropped=True)
    shoot = context.shoot.with_items(map(catalogue.restored, items))
    lost_cards = [shoot.items[item.number] for item in items if item.add_undone and item.ballots]
    context.save(catalogue.opened(shoot, lost_cards))
    context.undo_with(f"restoring {_names(items)}", Drop(_numbers(items), _locked(items)))
    return text(_line(context, "Restored ", items), _still_cut(context, items))


@handles(Open, Topic.ITEMS, {"open 1": "posts an item's card; open all posts the rest"})
async def open_cards(context: CommandContext, command: Open) -> View:
    context.require_open()
    await context.require_bot()
    shoot = context.shoot
    asked = [context.item(number) for number in command.items] or shoot.in_round
    cut = [item for item in asked if shoot.is_cut(item)]
    if cut:
        await context.require_owner("bring back what a round has cut")
        shoot = rounds.with_brought_back(shoot, cut)
    closed = [item for item in asked if item.card(shoot.round).is_gone]
    if not closed and not cut:
        return text(_line(context, "Already open: ", asked) or "There is nothing to open.")
    if not command.items and any(item.by != context.person for item in closed):
        await context.require_owner("open all")
    context.save(catalogue.opened(shoot, closed))
    context.undo_with(f"opening {_names(closed)}")
    pace = ""
    if len(closed) > _MANY_CARDS:
        pace = " Slack takes about one a second."
        context.change.write(expiring.INVITATION.at(shoot.channel), shoot.number)
    back = f" Back in the running: {_names(cut)}." if cut else ""
    view = text(f"Posting {count(len(closed), 'card')}: {_names(closed)}.{pace}{back}")
    return view + guide.once_cards_are_up(shoot)


@handles(
    SetPrior,
    Topic.RUNNING,
    {"prior 1 70% worth 10": "sets a prior; so does prior default"},
    owners_only=True,
    without_shoot=WithoutShoot.BEGIN_ONE,
)
async def set_prior(context: CommandContext, command: SetPrior) -> View:
    if not command.item:
        context.undo_with("change of the default prior", SetPrior(0, context.shoot.owners_prior))
        prior = command.prior or Belief()
        context.save(replace(context.shoot, prior=prior, prior_is_set=bool(command.prior)))
        return item_views.prior_set(["every item that has none of its own"], context.shoot.prior)
    item = context.item(command.item)
    context.undo_with(f"change of the prior of {item.label}", SetPrior(item.number, item.prior))
    item = replace(item, prior=command.prior)
    context.save(context.shoot.with_items([item]))
    result = await context.results.of(context.shoot, item)
    view = item_views.prior_set([context.links.item(context.shoot, item)], result.prior)
    if result.is_rated:
        return view + item_views.answer(context.links, result)
    return view


@handles(Show, Topic.BASICS, {"1": "shows an item's figures"}, for_polls=True)
async def show(context: CommandContext, command: Show) -> View:
    result = await context.results.of(context.shoot, context.item(command.item, dropped_too=True))
    belief = result.belief
    if result.counts.total.has_repeats:  # only then is the rest of the shoot needed, for ρ
        standings = await context.results.standings(context.shoot)
        belief = standings.weigh(result)
    return item_views.show(context.links, result, belief.p_above_half)


@handles(ListItems, Topic.BASICS, {"list": "lists the items"}, for_polls=True)
async def list_items(context: CommandContext, command: ListItems) -> View:
    return lists.items(context.links, await context.results.standings(context.shoot), command.page)


async def _to_change(
    context: CommandContext, numbers: tuple[int, ...], *, dropped: bool
) -> list[Item]:
    """Those of the items that are dropped, or those that are not, if the person may change them."""
    named = [context.item(number, dropped_too=True) for number in numbers]
    items = [item for item in named if item.dropped == dropped]
    if not items:
        raise UserError(f"{_names(named)}: {'not' if dropped else 'already'} dropped.")
    await _require_say_over(context, items)
    return items


async def _require_say_over(context: CommandContext, items: list[Item]) -> None:
    locked = any(item.locked for item in items)
    await context.require_say_over(*(item.by for item in items), locked=locked)


async def _require_unused(context: CommandContext, items: list[Item]) -> None:
    """An adding is not undone under the feet of others. Thumbs on an adopted message came first."""
    ours = [item for item in items if all(card.ours for card in item.cards)]
    used = await context.results.voted_on_by_others(context.shoot, ours, context.person)
    shortlist = context.shoot.shortlist.items
    built_on = [item for item in items if item.shots or item.number in shortlist]
    used += [item for item in built_on if item not in used]
    if used:
        raise UserError(
            f"Votes, photos or a shortlist have been built on {_names(used)} since. "
            "To take an item out all the same, drop it."
        )


def _still_cut(context: CommandContext, items: list[Item]) -> str:
    cut = [item for item in items if context.shoot.is_cut(item)]
    return f"Not in this round unless an owner opens it: {_names(cut)}." if cut else ""


def _twin(context: CommandContext, item: Item, entry: Entry) -> Item | None:
    """Another item that a new name or code would be mistaken for."""
    changed = {fold(entry.name), fold(entry.code)} - set(item.folded)
    for words in changed:
        for other in context.shoot.named.get(words, []):
            if other is not item:
                return other
    return None


def _locked(items: Iterable[Item]) -> tuple[int, ...]:
    return _numbers(item for item in items if item.locked)


def _numbers(items: Iterable[Item]) -> tuple[int, ...]:
    return tuple(item.number for item in items)


def _names(items: list[Item]) -> str:
    first = ", ".join(item.label for item in items[:3])
    if len(items) > 3:
        return f"{first} and {len(items) - 3:,} more"
    return first


def _line(context: CommandContext, before: str, items: list[Item], after: str = "") -> Line:
    now = [context.shoot.items[item.number] for item in items]
    return [before, *context.links.items(context.shoot, now, 20), after] if items else ""
