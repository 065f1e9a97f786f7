"""What becomes of a ballot or an item when its message or its photo goes from Slack."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.shoot.ballots import Ballot, Photo, Shot
from bot.shoot.model import AnyBallotRef, Channel

# No retention policy takes a message sooner.
TOO_YOUNG_TO_EXPIRE = 24 * 3600


def deleted(channel: Channel, ts: str, at: float) -> Channel:
    """A card keeps its votes. The shots that the message was or held are void, unless closed."""
    channel = _without_photos(channel, lambda photo: photo.source == ts)
    return _without(channel, _held_by(channel, ts), at)


def files_deleted(channel: Channel, ts: str, files: set[str], at: float) -> Channel:
    """After some of an upload's photos were deleted."""
    channel = _without_photos(channel, lambda photo: photo.file in files)
    shots = channel.shots_from(ts)
    gone = [ref for ref in shots if ref.ballot.photo.file in files]
    return _without(channel, gone, at)


def missing(channel: Channel, ts: str, now: float) -> Channel:
    """Slack no longer returns a message, and no event has said why. Absence is not evidence."""
    if now - float(ts) < TOO_YOUNG_TO_EXPIRE:
        return _without(channel, _held_by(channel, ts), now, undated=True)
    ref = channel.ballot_at(ts)
    if ref and ref.ballot.ts == ts:
        return _with_ballot(channel, ref, replace(ref.ballot, state="expired"))
    return channel


def _without_photos(channel: Channel, is_gone: Callable[[Photo], bool]) -> Channel:
    """An item stays when the photo that it was added with goes."""
    for shoot in channel.shoots.values():
        bereft = [item for item in shoot.items.values() if item.photo and is_gone(item.photo)]
        if bereft:
            bare = (replace(item, photo=None) for item in bereft)
            channel = channel.with_shoot(shoot.with_items(bare))
    return channel


def _held_by(channel: Channel, ts: str) -> list[AnyBallotRef]:
    refs: list[AnyBallotRef] = [*channel.shots_from(ts)]
    own = channel.ballot_at(ts)
    if own and own.ballot.state != "wanted" and own.ballot.messages[-1] == ts:
        refs.append(own)
    return refs


def _without(
    channel: Channel, gone: Sequence[AnyBallotRef], at: float, *, undated: bool = False
) -> Channel:
    for ref in gone:
        shoot, ballot = ref.shoot, ref.ballot
        # The last reading takes Slack as it finds it. After that, only an owner changes results.
        is_late = shoot.is_final(at) if undated else shoot.is_closed(at)
        void = ballot.void or (isinstance(ballot, Shot) and not is_late)
        if ballot.state != "deleted":
            channel = _with_ballot(channel, ref, replace(ballot, state="deleted", void=void))
    return channel


def _with_ballot(channel: Channel, ref: AnyBallotRef, ballot: Ballot) -> Channel:
    shoot = channel.shoots[ref.shoot.number]
    item = shoot.items[ref.item.number].with_ballot(ballot)
    return channel.with_shoot(shoot.with_items([item]))
