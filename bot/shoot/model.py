"""A channel and its shoots and items. Values only: a change makes a new one.

These fields are stored. See codec.py before changing one.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from functools import cached_property
from typing import Generic, Literal, NamedTuple, TypeVar

from bot.shoot import search_terms
from bot.shoot.ballot_index import BallotIndex, Places
from bot.shoot.ballots import Ballot, BallotKey, Card, Photo, Shot
from bot.shoot.choices import Choice, ChoiceKind
from bot.shoot.entries import Entry
from bot.shoot.schedule import Schedule
from bot.shoot.text import fold, shorten
from bot.stats.belief import Belief

K = TypeVar("K")
V = TypeVar("V")
BallotType = TypeVar("BallotType", bound=Card | Shot, covariant=True)
_ENTRY_FIELDS = [each.name for each in fields(Entry)]


class Folded(NamedTuple):
    """An item's names as they are compared."""

    name: str
    title: str
    code: str
    shared_code: str  # the code that its colourways share


@dataclass(frozen=True)
class Item:
    """A thing being judged."""

    number: int
    name: str
    by: str
    code: str = ""
    colour: str = ""
    category: str = ""
    prior: Belief | None = None
    dropped: bool = False
    add_undone: bool = False  # dropped by undoing its adding, so it is never listed
    locked: bool = False  # an owner dropped it, so only an owner brings it back
    ballots: tuple[Ballot, ...] = ()
    last_position: int = 0  # a shot that is moved away leaves its number unused
    aliases: tuple[str, ...] = ()
    code_is_handle: bool = False
    image_url: str = ""
    photo: Photo | None = None  # the one that it was added with, which is no shot
    # The keys of some of its shots.
    cover_shot: str = ""  # as `cover` says
    selected_shot: str = ""  # as an owner says
    best_shot: str = ""  # as the votes last said

    @cached_property
    def title(self) -> str:
        return f"{self.name} ({self.colour})" if self.colour else self.name

    @property
    def label(self) -> str:
        return f"#{self.number} {shorten(self.title, 60)}"

    @cached_property
    def folded(self) -> Folded:
        code = fold(self.code)
        shared_code = code.removesuffix(f"-{fold(self.colour)}")
        return Folded(fold(self.name), fold(self.title), code, shared_code)

    @property
    def shown_code(self) -> str:
        return "" if self.code_is_handle else self.code

    @cached_property
    def terms(self) -> frozenset[str]:
        """What names it inside a caption or a file name. WB01 in a name serves as a code."""
        code_words = re.findall(r"\b[a-z]+[0-9]{2,}[a-z0-9]*\b", self.folded.name)
        names = (*self.folded, *self.aliases, *code_words)
        return frozenset(map(search_terms.term, names)) - {""}

    @property
    def entry(self) -> Entry:
        return Entry(**{name: getattr(self, name) for name in _ENTRY_FIELDS})

    @cached_property
    def cards(self) -> list[Card]:
        return [ballot for ballot in self.ballots if isinstance(ballot, Card)]

    @cached_property
    def all_shots(self) -> list[Shot]:
        """Void ones too."""
        return [ballot for ballot in self.ballots if isinstance(ballot, Shot)]

    @property
    def shots(self) -> list[Shot]:
        return [shot for shot in self.ballots if isinstance(shot, Shot) and not shot.void]

    @cached_property
    def viewable_shots(self) -> list[Shot]:
        return [shot for shot in self.shots if shot.state != "deleted"]

    @cached_property
    def unnamed(self) -> tuple[int, int]:
        """The ups and downs on its ballots that can't be counted, as Slack names nobody."""
        counts = [ballot.unnamed for ballot in self.ballots if not ballot.void]
        return sum(up for up, _ in counts), sum(down for _, down in counts)

    @property
    def newest_card(self) -> Card | None:
        """Of those that are posted."""
        posted = [card for card in self.cards if card.ts]
        return max(posted, key=lambda card: card.round, default=None)

    @property
    def thread(self) -> str:
        """Where its chart and shots go: the thread of its newest card. Empty if it has none."""
        card = self.newest_card
        if not card:
            return ""
        return card.thread or card.ts

    @cached_property
    def wanted(self) -> list[Ballot]:
        return [ballot for ballot in self.ballots if ballot.state == "wanted"]

    @cached_property
    def by_key(self) -> Places:
        return {ballot.key: (self.number, ballot) for ballot in self.ballots}

    @cached_property
    def by_message(self) -> Places:
        by_ts = {}
        for ballot in self.ballots:
            for ts in ballot.messages:
                by_ts[ts] = self.number, ballot
        return by_ts

    @cached_property
    def by_file_name(self) -> Mapping[str, list[Shot]]:
        """Its shots, by their folded file names."""
        return _index(self.all_shots, lambda shot: [fold(shot.photo.name)])

    @cached_property
    def uploads(self) -> frozenset[str]:
        return frozenset(shot.photo.source for shot in self.all_shots)

    def card(self, round: int) -> Card:
        """Its card in a round. One that was never opened can hold typed votes all the same."""
        for ballot in self.ballots:
            if ballot.round == round and isinstance(ballot, Card):
                return ballot
        return Card(str(BallotKey(round, "card", self.number)), round, "deleted")

    def with_ballot(self, ballot: Ballot) -> "Item":
        ballots = {old.key: old for old in self.ballots}
        ballots[ballot.key] = ballot
        return replace(self, ballots=tuple(ballots.values()))

    def with_fields(self, entry: Entry, fields: Iterable[str]) -> "Item":
        return replace(self, **{name: getattr(entry, name) for name in fields})

    def with_entry(self, entry: Entry) -> "Item":
        return self.with_fields(entry, _ENTRY_FIELDS)


class RoundKind(Enum):
    """What a round asks of each person."""

    THUMBS = "thumbs"  # to judge each item. Only these votes enter the beliefs
    CHOICE = "choice"  # to pick among the items


CREW = "crew"  # whoever is in no group


@dataclass(frozen=True, slots=True)
class Group:
    """A named set of voters. A person is in at most one."""

    name: str
    members: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Round:
    """A stage of a shoot."""

    name: str = ""
    blind: bool = False
    revealed: bool = False
    cut: tuple[int, ...] = ()  # the items that did not go through to it
    started: float = 0
    kind: RoundKind = RoundKind.THUMBS
    groups: tuple[Group, ...] = ()  # as they stood at its reveal. No other split of it is shown


@dataclass(frozen=True, slots=True)
class Swap:
    """An owner's word that an item is among the picks, or is not."""

    item: int
    into: bool
    reason: str
    other: int = 0  # the item that it changed places with


# What settled a shortlist's last places, where the thumbs did not.
Settlement = Literal["", "run-off", "owner's choice", "longer list"]


@dataclass(frozen=True, slots=True)
class Shortlist:
    """The picks as an owner confirmed them."""

    items: tuple[int, ...] = ()
    swaps: tuple[Swap, ...] = ()
    serial: int = 0  # each confirmation has a post of its own
    settled_by: Settlement = ""


@dataclass(frozen=True, slots=True)
class Board:
    """Whether a pinned leaderboard is wanted."""

    is_up: bool = False
    serial: int = 0  # asking again moves it to the foot of the channel


@dataclass(frozen=True)
class Shoot:
    """One evaluation in one channel."""

    channel: str
    number: int
    owners: tuple[str, ...]
    started: float
    name: str = ""
    question: str = ""
    prior: Belief = field(default_factory=Belief)
    rounds: tuple[Round, ...] = (Round(),)
    closings: tuple[tuple[float, float | None], ...] = ()  # from when, until when
    last_reading_owed: bool = False  # the newest closing has yet to read the thumbs in Slack
    target: int = 0  # how many to pick; 0 until an owner says
    swaps: tuple[Swap, ...] = ()
    shortlist: Shortlist = field(default_factory=Shortlist)
    board: Board = field(default_factory=Board)
    shots_made: int = 0
    items: Mapping[int, Item] = field(default_factory=dict)
    prior_is_set: bool = False  # by an owner, though it may be the flat one
    follows_only_polls: bool = False
    choices: tuple[Choice, ...] = ()
    on_set: tuple[tuple[float, int], ...] = ()  # from when which item was; 0 for none
    groups: tuple[Group, ...] = ()
    cap: int = 0  # the most picks from one category; 0 for any number
    judges: str = ""  # the group whose votes decide; empty for everyone's
    remind_minutes: float = 0  # before a timed close; 0 for no reminder

    @property
    def has_target(self) -> bool:
        return bool(self.target or self.cap)

    @property
    def title(self) -> str:
        """Empty for a channel's first shoot, unless it has a name."""
        if self.is_poll:
            return shorten(self.question, 60) or "Poll"
        if self.name:
            return shorten(self.name, 60)
        is_first = self.number <= 1 or self.follows_only_polls
        return "" if is_first else f"Shoot {self.number}"

    @property
    def owners_prior(self) -> Belief | None:
        return self.prior if self.prior_is_set or not self.prior.is_flat else None

    @property
    def address(self) -> tuple[str, int]:
        """What names it in keys and jobs."""
        return self.channel, self.number

    # Rounds

    @property
    def round(self) -> int:
        return len(self.rounds)

    def round_name(self, round: int) -> str:
        return shorten(self.rounds[round - 1].name, 40) or f"round {round}"

    def round_at(self, at: float) -> int:
        begun = [number for number, round in enumerate(self.rounds, 1) if round.started <= at]
        return max(begun, default=1)

    def is_blind(self, round: int) -> bool:
        return self.rounds[round - 1].blind

    @cached_property
    def sealed(self) -> frozenset[int]:
        """The blind rounds that nobody may see yet."""
        numbered = enumerate(self.rounds, 1)
        return frozenset(number for number, round in numbered if round.blind and not round.revealed)

    def last_round_of(self, item: Item) -> int:
        """The newest round that the item went through to, or 0."""
        for number in range(self.round, 0, -1):
            if item.number not in self._cuts[number - 1]:
                return number
        return 0

    def is_cut(self, item: Item) -> bool:
        return item.number in self._cuts[-1]

    @cached_property
    def _cuts(self) -> list[frozenset[int]]:
        return [frozenset(round.cut) for round in self.rounds]

    # Choices

    @property
    def is_poll(self) -> bool:
        return self.rounds[0].kind is RoundKind.CHOICE

    @cached_property
    def culls(self) -> Mapping[int, list[Choice]]:
        """By item, oldest first."""
        culls = (choice for choice in self.choices if choice.kind is ChoiceKind.CULL)
        return _index(culls, lambda cull: cull.items)

    def with_choice(self, choice: Choice) -> "Shoot":
        before, after = self.choices[: choice.number - 1], self.choices[choice.number :]
        return replace(self, choices=(*before, choice, *after))

    # Closing

    def is_closed(self, at: float) -> bool:
        return any(start <= at < (end or math.inf) for start, end in self.closings)

    def is_final(self, at: float) -> bool:
        """Closed, with the last reading done."""
        return self.is_closed(at) and not self.last_reading_owed

    @property
    def closes_at(self) -> float | None:
        """When voting closed or will close, unless it has been reopened since."""
        return next((start for start, end in self.closings if end is None), None)

    # Items

    @cached_property
    def live(self) -> list[Item]:
        return [item for item in self.items.values() if not item.dropped]

    @cached_property
    def in_round(self) -> list[Item]:
        """The items being judged now."""
        return [item for item in self.live if not self.is_cut(item)]

    @property
    def shortlisted(self) -> list[Item]:
        """The confirmed shortlist, without the items that were dropped since."""
        items = (self.items[number] for number in self.shortlist.items)
        return [item for item in items if not item.dropped]

    @cached_property
    def named(self) -> Mapping[str, list[Item]]:
        """Items by folded name, title and code."""
        return _index(self.items.values(), lambda item: set(item.folded) - {""})

    @cached_property
    def by_alias(self) -> Mapping[str, list[Item]]:
        return _index(self.live, lambda item: set(map(fold, item.aliases)))

    @cached_property
    def by_search_term(self) -> Mapping[str, list[Item]]:
        """Of the items that are not dropped."""
        return _index(self.live, lambda item: item.terms)

    @cached_property
    def categories(self) -> Mapping[str, list[Item]]:
        """The items that are not dropped, by folded category."""
        return _index(self.live, lambda item: [fold(item.category)])

    def with_items(self, items: Iterable[Item]) -> "Shoot":
        changed = {item.number: item for item in items}
        return replace(self, items={**self.items, **changed})

    # Ballots. An item keeps its own indexes, so a change remakes only the changed item's.

    @cached_property
    def ballots(self) -> BallotIndex[Item]:
        return BallotIndex(self.items, (item.by_key for item in self.items.values()))

    @cached_property
    def messages(self) -> BallotIndex[Item]:
        return BallotIndex(self.items, (item.by_message for item in self.items.values()))

    @cached_property
    def uploads(self) -> set[str]:
        return set().union(*(item.uploads for item in self.items.values()))

    def shots_named(self, file_name: str) -> list[Shot]:
        """Takes a folded name."""
        items = (item for item in self.items.values() if file_name in item.by_file_name)
        return [shot for item in items for shot in item.by_file_name[file_name]]

    def shots_from(self, ts: str) -> list["BallotRef[Shot]"]:
        """The shots that a person's upload holds."""
        if ts not in self.uploads:
            return []
        found = []
        for item in self.items.values():
            shots = item.all_shots if ts in item.uploads else ()
            found += [BallotRef(self, item, shot) for shot in shots if shot.photo.source == ts]
        return found


@dataclass(frozen=True, slots=True)
class BallotRef(Generic[BallotType]):
    """A ballot, with the item and the shoot that its votes belong to."""

    shoot: Shoot
    item: Item
    ballot: BallotType

    @property
    def post_name(self) -> str:
        """Names the ballot's next message, so that it is posted once."""
        return f"ballot:{self.shoot.started}:{self.ballot.key}:{len(self.ballot.messages)}"

    def with_ballot(self, ballot: Ballot) -> Shoot:
        return self.shoot.with_items([self.item.with_ballot(ballot)])


AnyBallotRef = BallotRef[Card | Shot]


@dataclass(frozen=True)
class Channel:
    """A Slack channel's shoots, and when its summary comes."""

    id: str
    current: int = 0
    schedule: Schedule | None = None
    switches: tuple[tuple[float, int], ...] = ()  # from when each shoot was the current one
    shoots: Mapping[int, Shoot] = field(default_factory=dict)

    @property
    def shoot(self) -> Shoot | None:
        return self.shoots.get(self.current)

    @property
    def newest_poll(self) -> Shoot | None:
        polls = (shoot for shoot in reversed(list(self.shoots.values())) if shoot.is_poll)
        return next((poll for poll in polls if not poll.choices[0].withdrawn), None)

    @property
    def default(self) -> int:
        """The shoot that a command means: the current one, or else the newest poll. 0 for none."""
        shoot = self.shoot or self.newest_poll
        return shoot.number if shoot else 0

    def shoot_at(self, at: float) -> Shoot | None:
        """The shoot that was current at a moment. The first also stands for the time before."""
        begun = [switch for switch in self.switches if switch[0] <= at] or self.switches[:1]
        return self.shoots.get(begun[-1][1]) if begun else None

    def subject_of(self, thread: str) -> tuple[Shoot, int] | None:
        """The shoot whose ballot or choice heads a thread, and the item, if it is about one."""
        if ref := self.ballot_at(thread):
            return ref.shoot, ref.item.number
        for shoot in self.shoots.values() if thread else ():
            for choice in shoot.choices:
                if choice.ts == thread:
                    return shoot, choice.items[0] if choice.kind is ChoiceKind.CULL else 0
        return None

    def ballot_at(self, ts: str) -> AnyBallotRef | None:
        """The ballot that a message is, or was until it was deleted."""
        for shoot in self.shoots.values():
            if found := shoot.messages.get(ts):
                return BallotRef(shoot, *found)
        return None

    def ballot(self, shoot_number: int, key: str) -> AnyBallotRef | None:
        shoot = self.shoots.get(shoot_number)
        if not shoot or key not in shoot.ballots:
            return None
        return BallotRef(shoot, *shoot.ballots[key])

    @property
    def wanted(self) -> list[AnyBallotRef]:
        """The ballots that are still to be posted."""
        found = []
        for shoot in self.shoots.values():
            for item in shoot.live:
                for ballot in item.wanted:
                    found.append(BallotRef(shoot, item, ballot))
        return found

    def shots_from(self, ts: str) -> list[BallotRef[Shot]]:
        """The shots that a person's upload holds."""
        shots = []
        for shoot in self.shoots.values():
            shots += shoot.shots_from(ts)
        return shots

    def with_shoot(self, shoot: Shoot) -> "Channel":
        return replace(self, shoots={**self.shoots, shoot.number: shoot})

    def switched_to(self, shoot: int, at: float) -> "Channel":
        if shoot == self.current:
            return self
        return replace(self, current=shoot, switches=(*self.switches, (at, shoot)))


def _index(values: Iterable[V], keys_of: Callable[[V], Iterable[K]]) -> dict[K, list[V]]:
    index: dict[K, list[V]] = {}
    for value in values:
        for key in keys_of(value):
            index.setdefault(key, []).append(value)
    return index
