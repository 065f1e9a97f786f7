"""Cards and shots: the messages whose thumbs count."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

Kind = Literal["card", "shot"]


class BallotKey(NamedTuple):
    """Names a ballot within its shoot. counting.lua reads the round from its start."""

    round: int
    kind: Kind
    number: int  # a card's item, or a shot's serial number in the shoot

    def __str__(self) -> str:
        return f"{self.round}.{self.kind[0]}{self.number}"

    @classmethod
    def parse(cls, key: str) -> "BallotKey":
        round, _, rest = key.partition(".")
        return cls(int(round), "card" if rest[0] == "c" else "shot", int(rest[1:]))


@dataclass(frozen=True, slots=True)
class Photo:
    """A reference to a person's file, which stays in Slack."""

    file: str
    name: str
    link: str
    source: str  # the message that it was posted in
    thread: str  # and that message's thread
    by: str
    inline: bool  # whether Slack can show it in a block
    captioned: tuple[int, ...] = ()  # the items that its caption named
    edited: float = 0  # when that caption was last edited
    thumbnail: str = ""  # Slack's address for it; empty if it had none yet
    from_sheet: bool = False  # the bot took it from a line sheet, and uploaded it


@dataclass(frozen=True, slots=True)
class _Ballot:
    """What cards and shots have in common."""

    key: str  # a BallotKey
    round: int
    # A held shot has no message until someone asks. Slack no longer returns an expired message,
    # and nothing says that anyone deleted it.
    state: Literal["held", "wanted", "posted", "deleted", "expired"] = "wanted"
    messages: tuple[str, ...] = ()  # one that is posted again gets another
    thread: str = ""  # the thread that its message is a reply in
    ours: bool = True  # False where a person's own message is the ballot
    void: bool = False  # its votes are kept, and don't count
    deferred: int = 0  # how often it was sent to the back of the line for failing to post
    unnamed: tuple[int, int] = (0, 0)  # ups and downs that Slack counts and names nobody for

    @property
    def ts(self) -> str:
        """Its message; empty if it has none."""
        return self.messages[-1] if self.state == "posted" else ""

    @property
    def is_gone(self) -> bool:
        return self.state in ("deleted", "expired")


@dataclass(frozen=True, slots=True, kw_only=True)
class Card(_Ballot):
    """The channel message that stands for an item in a round."""

    kind: Literal["card"] = "card"


@dataclass(frozen=True, slots=True, kw_only=True)
class Shot(_Ballot):
    """One photo of an item, as a message of its own."""

    photo: Photo
    position: int = 0  # its number within its item
    locked: bool = False  # an owner moved or voided it, so only an owner changes it again
    kind: Literal["shot"] = "shot"


Ballot = Annotated[Card | Shot, Field(discriminator="kind")]
