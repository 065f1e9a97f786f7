"""Makes an upload's photos shots of their items, and moves shots between items."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.shoot import choosing, naming
from bot.shoot.ballots import BallotKey, Photo, Shot
from bot.shoot.catalogue import opened
from bot.shoot.errors import UserError
from bot.shoot.model import BallotRef, Channel, Item, Shoot
from bot.shoot.naming import Naming
from bot.shoot.parsing.lookup import match
from bot.shoot.photos import File, Upload
from bot.shoot.text import fold

PHOTOS_FOR_A_CULL = 5


@dataclass
class Filing:
    """What became of an upload."""

    shoot: Shoot
    in_thread: bool  # it was posted in an item's thread, where the shots that appear say it all
    shots: Counter[int] = field(default_factory=Counter)  # how many each item got
    unsure: dict[tuple[int, ...], list[File]] = field(default_factory=dict)  # by candidates
    unnamed: list[File] = field(default_factory=list)
    skipped: list[File] = field(default_factory=list)


def file_upload(channel: Channel, upload: Upload, now: float) -> Filing | None:
    """None if the upload is none of ours. It goes by when it was posted, not by when we hear."""
    shoot, home = _home(channel, upload)
    is_card = channel.ballot_at(upload.ts) and not channel.shots_from(upload.ts)
    if not shoot or is_card:
        return None
    namings = _namings(shoot, upload, home)
    if not any(named.items for named in namings.values()):
        return _unmatched(shoot, upload, now) if namings else None
    _check(shoot, upload, now)
    filing = Filing(shoot, in_thread=bool(home))
    filing.skipped = [file for file in upload.files if not file.is_photo]
    for file, named in namings.items():
        if file.is_photo:
            _file(filing, upload, file, named)
    return filing


def names_an_item(channel: Channel, upload: Upload) -> bool:
    shoot, home = _home(channel, upload)
    if not shoot:
        return False
    namings = _namings(shoot, upload, home).values()
    return upload.ts in shoot.uploads or any(named.items for named in namings)


def with_shots(shoot: Shoot, upload: Upload, files: Sequence[File], number: int) -> Shoot:
    """Makes the files shots of an item. One that is another item's shot is moved."""
    captioned = naming.in_caption(shoot, upload.caption).items
    for file in files:
        photo = replace(upload.photo(file), captioned=captioned)
        if known := _shot_of(shoot, upload, file):
            shoot = _refiled(known, photo, number)
        else:
            shoot = _with_new_shot(shoot, upload, photo, shoot.items[number])
    return shoot


def with_shots_revived(shoot: Shoot, source: str, files: Sequence[File]) -> Shoot:
    """Shots that an undo left void count again. One that is deleted or ruled on stays as it is."""
    ids = {file.id for file in files}
    for ref in shoot.shots_from(source):
        shot = ref.ballot
        if shot.photo.file in ids and shot.void and not shot.locked and shot.state != "deleted":
            item = shoot.items[ref.item.number].with_ballot(replace(shot, void=False))
            shoot = shoot.with_items([item])
    return shoot


def with_shots_posted(shoot: Shoot, item: Item) -> Shoot:
    """Gives each held shot a message of its own."""
    for shot in item.shots:
        if shot.state == "held":
            item = item.with_ballot(replace(shot, state="wanted"))
    return opened(shoot.with_items([item]), [item])


def namesakes(shoot: Shoot, source: str) -> list[BallotRef[Shot]]:
    """The earlier shots that an upload's photos may be new versions of."""
    found = {}
    for ref in shoot.shots_from(source):
        for shot in ref.item.shots:
            is_earlier = float(shot.photo.source) < float(source)
            if is_earlier and fold(shot.photo.name) == fold(ref.ballot.photo.name):
                found[shot.key] = BallotRef(shoot, ref.item, shot)
    return list(found.values())


def moved(ref: BallotRef[Shot], number: int, position: int = 0) -> Shoot:
    """The shot gets the other item's next number, unless it goes back to one that it had."""
    rest = tuple(ballot for ballot in ref.item.ballots if ballot.key != ref.ballot.key)
    shoot = ref.shoot.with_items([replace(ref.item, ballots=rest)])
    shot = ref.ballot
    if shot.ours and shot.state == "posted":  # our message goes to the other item's thread
        shot = replace(shot, state="wanted")
    return _given(shoot, shoot.items[number], shot, position)


def _home(channel: Channel, upload: Upload) -> tuple[Shoot | None, int]:
    """The upload's shoot, and the item in whose thread it is, or 0."""
    shoot, item = channel.subject_of(upload.thread) or (channel.shoot_at(float(upload.ts)), 0)
    return (None, 0) if shoot and shoot.is_poll else (shoot, item)


def _namings(shoot: Shoot, upload: Upload, home: int) -> dict[File, Naming]:
    """What each photo shows, of those that are new or whose caption now names something else."""
    # In an item's thread, people compare it with others.
    is_label = not home or match(shoot, upload.caption).whole
    caption = naming.in_caption(shoot, upload.caption) if is_label else Naming()
    if home:
        place = Naming((home,), sure=True)
    else:
        place = Naming() if caption.sure else naming.on_set(shoot, float(upload.ts))
    namings = {}
    for file in upload.files:
        known = _shot_of(shoot, upload, file)
        is_due = not known or _is_recaptioned(known, upload, caption)
        if is_due and (file.is_photo or file.is_raw):
            namings[file] = naming.weighed(place, caption, naming.in_file_name(shoot, file.name))
    return namings


def _unmatched(shoot: Shoot, upload: Upload, now: float) -> Filing | None:
    """Worth a question only while shots are being filed. A mention gets an offer instead."""
    is_shooting = shoot.shots_made and not shoot.is_closed(now)
    if not is_shooting or upload.to_bot or upload.edited:
        return None
    return Filing(shoot, in_thread=False, unnamed=upload.photos)


def _is_recaptioned(shot: BallotRef[Shot], upload: Upload, caption: Naming) -> bool:
    photo = shot.ballot.photo
    if upload.edited <= photo.edited:
        return False
    return bool(caption.items) and caption.items != photo.captioned


def _check(shoot: Shoot, upload: Upload, now: float) -> None:
    is_late = shoot.is_closed(float(upload.ts)) or shoot.is_closed(upload.edited)
    if is_late or shoot.is_final(now):
        raise UserError(
            "Voting is closed, so no shot was added or moved. Try again once an owner has "
            "reopened it."
        )
    upload.check_size()


def _file(filing: Filing, upload: Upload, file: File, named: Naming) -> None:
    if named.sure:
        filing.shoot = with_shots(filing.shoot, upload, [file], named.items[0])
        filing.shots[named.items[0]] += 1
    elif named.items:
        filing.unsure.setdefault(named.items, []).append(file)
    else:
        filing.unnamed.append(file)


def _shot_of(shoot: Shoot, upload: Upload, file: File) -> BallotRef[Shot] | None:
    for ref in shoot.shots_from(upload.ts):
        if ref.ballot.photo.file == file.id:
            return ref
    return None


def _refiled(ref: BallotRef[Shot], photo: Photo, number: int) -> Shoot:
    shot = replace(ref.ballot, photo=photo)
    if ref.item.number == number:
        return ref.with_ballot(shot)
    if shot.locked:
        raise UserError(f"An owner has ruled on {photo.name}, so only an owner can move it.")
    return moved(replace(ref, ballot=shot), number)


def _with_new_shot(shoot: Shoot, upload: Upload, photo: Photo, item: Item) -> Shoot:
    # A photo of an item that was cut belongs to the last round that the item was in.
    round = max(min(shoot.round_at(float(upload.ts)), shoot.last_round_of(item)), 1)
    shoot = replace(shoot, shots_made=shoot.shots_made + 1)
    shot = Shot(str(BallotKey(round, "shot", shoot.shots_made)), round, photo=photo)
    if len(upload.photos) >= PHOTOS_FOR_A_CULL and round == shoot.round:
        shot = replace(shot, state="held")
    # A lone photo is its own ballot, unless the round needs buttons, which only our messages have.
    elif len(upload.photos) == 1 and not shoot.is_blind(round):
        messages = (upload.ts,)
        shot = replace(shot, state="posted", messages=messages, thread=upload.thread, ours=False)
    return _given(shoot, item, shot)


def _given(shoot: Shoot, item: Item, shot: Shot, position: int = 0) -> Shoot:
    position = position or item.last_position + 1
    item = item.with_ballot(replace(shot, position=position))
    item = replace(item, last_position=max(item.last_position, position))
    shoot = shoot.with_items([item])
    if shot.state == "held":
        return choosing.with_cull(shoot, item, float(shot.photo.source))
    needs_card = shot.round == shoot.round or not item.newest_card
    return opened(shoot, [item]) if needs_card else shoot
