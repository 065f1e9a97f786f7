"""An owner overrules the picks. Each swap names the item that changes places with the one given."""

from dataclasses import replace

from bot.shoot.errors import UserError
from bot.shoot.model import Item, Shoot, Swap
from bot.shoot.results.standings import Standings

TIE_REASON = "the owner's choice in a tie"
_MOST_OFFERED = 5


def swapped(standings: Standings, into: Item | None, out: Item | None, reason: str) -> Shoot:
    """Where only one item is named, the other is the one that the order gives, if there is one."""
    chosen, tied, _ = standings.shortlist(standings.target)
    if into and out:
        _require_one_pick(chosen, tied, into, out)
    trial = replace(standings, shoot=_with_swap(standings, chosen, into, out, reason))
    sure, now_tied, _ = trial.shortlist(standings.target)
    named = {item.number for item in (into, out) if item}
    displaced = [number for number in chosen if number not in {*sure, *named}]
    if into:
        _require_room(standings, into, sure, displaced, out)
    if into and displaced:
        out = _last_pick(standings, displaced, into, reason)
    elif out and not into and not tied:
        newcomers = [number for number in sure + now_tied if number not in chosen]
        into = _first_left_out(standings, newcomers, out, reason)
    return _with_swap(standings, chosen, into, out, reason)


def ruled_out(shoot: Shoot, item: Item, reason: str) -> Shoot:
    kept = [swap for swap in shoot.swaps if swap.item != item.number]
    return replace(shoot, swaps=(*kept, Swap(item.number, False, reason)))


def _with_swap(
    standings: Standings, chosen: list[int], into: Item | None, out: Item | None, reason: str
) -> Shoot:
    shoot = standings.shoot
    new = []
    if into:
        new.append(Swap(into.number, True, reason, out.number if out else 0))
    if out:
        new.append(Swap(out.number, False, reason, into.number if into else 0))
    named = {swap.item for swap in new}
    # One that was swapped in under a higher target must not take the place that is freed.
    unpicked = set(standings.order) - set(chosen)
    surplus = {swap.item for swap in shoot.swaps if swap.into} & unpicked
    kept = [swap for swap in shoot.swaps if swap.item not in named | surplus]
    return replace(shoot, swaps=(*kept, *new))


def _require_one_pick(chosen: list[int], tied: list[int], into: Item, out: Item) -> None:
    if out.number not in chosen + tied:
        raise UserError(f"{out.label} is not among the picks, so it can't go out.", "pick")
    if into.number in chosen:
        raise UserError(f"{into.label} is among the picks already.", "pick")


def _require_room(
    standings: Standings, into: Item, sure: list[int], displaced: list[int], out: Item | None
) -> None:
    """A swap pushes out no earlier swap, and nothing beside the item that it names."""
    shoot = standings.shoot
    swapped_in = [swap.item for swap in shoot.swaps if swap.into]
    blocking = [number for number in displaced if out or number in swapped_in]
    if into.number in sure and not blocking:
        return
    rule = f"more than the {standings.target} to pick"
    if shoot.cap:
        rule += f", or more than {shoot.cap} of one category"
    goes_out = (blocking or swapped_in)[-1]
    raise UserError(
        f"That would swap in {rule}. Say which goes out.",
        _spell(into.number, goes_out, "the client asked"),
        "swap reset",
    )


def _last_pick(standings: Standings, displaced: list[int], into: Item, reason: str) -> Item:
    if len(displaced) > 1:
        offers = [_spell(into.number, number, reason) for number in displaced[-_MOST_OFFERED:]]
        raise UserError("The last picks are level. Say which goes out.", *offers, runnable=True)
    return standings.shoot.items[displaced[0]]


def _first_left_out(standings: Standings, first: list[int], out: Item, reason: str) -> Item | None:
    if len(first) > 1:
        offers = [_spell(number, out.number, reason) for number in first[:_MOST_OFFERED]]
        raise UserError("The next in line are level. Say which comes in.", *offers, runnable=True)
    return standings.shoot.items[first[0]] if first else None


def _spell(into: int, out: int, reason: str) -> str:
    return f"swap in #{into} for #{out} because {reason}"
