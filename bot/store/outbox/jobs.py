"""The kinds of job. A job's fields are its key in the outbox, so enqueued twice it runs once."""

from dataclasses import dataclass
from typing import Any, Literal

from bot.shoot.codec import Tagged
from bot.shoot.commands.sheets import Export, Import
from bot.shoot.entries import Cell
from bot.shoot.photos import Upload

Payload = dict[str, Any]  # a message's text and blocks


@dataclass(frozen=True)
class Job(Tagged):
    """Work that is too slow for a listener."""

    channel: str


@dataclass(frozen=True)
class UnreadableJob(Job):
    """Stands in for a stored job that can't be decoded, so that it can be parked and listed."""

    problem: str


# These read the state when they run, and bring Slack in line with it.


@dataclass(frozen=True)
class PostBallots(Job, tag="PostBallots"):
    """Posts a channel's cards and shots that are wanted."""


@dataclass(frozen=True)
class EditBallot(Job, tag="EditBallot"):
    """Brings a card's or a shot's message up to date."""

    shoot: int
    ballot: str


@dataclass(frozen=True)
class EditCover(EditBallot, tag="EditCover"):
    """The same where only a card's cover has changed, which can wait for the charts."""


@dataclass(frozen=True)
class ChooseCover(Job, tag="ChooseCover"):
    """Notes which of an item's shots the votes now put first."""

    shoot: int
    item: int


@dataclass(frozen=True)
class RefreshChoice(Job, tag="RefreshChoice"):
    """Keeps the message of a poll or a run-off current, and says how it ended."""

    shoot: int
    choice: int


@dataclass(frozen=True)
class PostCull(Job, tag="PostCull"):
    """Keeps one message standing that shows a cull's frames."""

    shoot: int
    choice: int


@dataclass(frozen=True)
class AnnotateShot(Job, tag="AnnotateShot"):
    """Says under a person's photo what its thumbs count for, as we can't edit their message."""

    shoot: int
    ballot: str


@dataclass(frozen=True)
class AddThumbs(Job, tag="AddThumbs"):
    """Puts both thumbs on a ballot, so that voting is one tap."""

    ts: str


@dataclass(frozen=True)
class RefreshChart(Job, tag="RefreshChart"):
    """Keeps an item's one live reply in line with its votes."""

    shoot: int
    item: int


@dataclass(frozen=True)
class RefreshBoard(Job, tag="RefreshBoard"):
    """Keeps the pinned leaderboard current, or takes it down."""

    shoot: int


@dataclass(frozen=True)
class RefreshShortlist(Job, tag="RefreshShortlist"):
    """Keeps one posted shortlist standing, and current."""

    shoot: int


@dataclass(frozen=True)
class PostSummary(Job, tag="PostSummary"):
    """Waits for the daily summary's time, and posts it."""


@dataclass(frozen=True)
class PublishHome(Job, tag="PublishHome"):
    """Draws a person's Home tab."""

    person: str


@dataclass(frozen=True)
class DeleteMessage(Job, tag="DeleteMessage"):
    """Deletes one of our messages."""

    ts: str


@dataclass(frozen=True)
class DeleteDoubles(Job, tag="DeleteDoubles"):
    """Deletes a named post's messages, other than the one that stands for it."""

    name: str
    thread: str


@dataclass(frozen=True)
class DeleteFile(Job, tag="DeleteFile"):
    """Deletes an image, unless an item's chart shows it."""

    shoot: int
    item: int
    file: str
    shared: bool  # whether it has a message of its own


@dataclass(frozen=True)
class UploadPictures(Job, tag="UploadPictures"):
    """Makes an imported sheet's pictures the photos of the items that have none."""

    id: str  # of the import's draft
    shoot: int
    person: str
    thread: str
    file: str  # the sheet
    pictures: dict[int, Cell]  # those still to do, by item
    unreadable: tuple[int, ...] = ()  # the items whose pictures could not be decoded


@dataclass(frozen=True)
class DeleteUnusedPicture(Job, tag="DeleteUnusedPicture"):
    """Deletes a sheet's picture, unless it is its item's photo."""

    shoot: int
    item: int
    file: str


# These bring the state in line with Slack.


@dataclass(frozen=True)
class CountEarlyThumbs(Job, tag="CountEarlyThumbs"):
    """Counts those that came before the message was known as a ballot."""

    ts: str


@dataclass(frozen=True)
class Reconcile(Job, tag="Reconcile"):
    """Reads one ballot's thumbs back from Slack."""

    ts: str


@dataclass(frozen=True)
class ScheduleRepairs(Job, tag="CatchUp"):
    """Enqueues a Repair for each of a channel's shoots that needs one."""

    urgent: bool = False  # otherwise it is the slow timer


@dataclass(frozen=True)
class Repair(Job, tag="Repair"):
    """Reads a shoot's messages back from Slack, a call a run."""

    shoot: int


@dataclass(frozen=True)
class AwaitClose(Job, tag="AwaitClose"):
    """Has the last reading made when a shoot closes."""

    shoot: int


@dataclass(frozen=True)
class CheckVoters(Job, tag="CheckVoters"):
    """Asks Slack which of a shoot's new voters are bots."""

    shoot: int


@dataclass(frozen=True)
class RunWaitingCommands(Job, tag="RunWaitingCommands"):
    """Carries out the commands that waited for a shoot's repair."""

    shoot: int


@dataclass(frozen=True)
class FileUpload(Job, tag="TakePhotos"):
    """Makes an upload's photos shots."""

    upload: Upload


# These say one thing, once.


@dataclass(frozen=True)
class SendPrivateReply(Job, tag="Tell"):
    """Sends a message in the channel that only one person sees."""

    person: str
    message: Payload
    thread: str = ""
    response_url: str = ""
    replace: bool = False


@dataclass(frozen=True)
class WarnVoter(Job, tag="Warn"):
    """Says that a thumb did not count, or not as its giver may think."""

    person: str
    ts: str
    reason: Literal["closed", "blind", "earlier", "album"]


@dataclass(frozen=True)
class SendDirectMessage(Job, tag="Write"):
    """Writes to a person outside the channel."""

    person: str
    message: Payload


@dataclass(frozen=True)
class Announce(Job, tag="Announce"):
    """Posts in the channel."""

    id: str
    message: Payload


@dataclass(frozen=True)
class SendReport(Job, tag="Illustrate"):
    """Draws a report's chart, and sends it with its words."""

    id: str
    shoot: int
    person: str
    report: str  # the packed command
    message: Payload


@dataclass(frozen=True)
class PreviewImport(Job, tag="PreviewImport"):
    """Reads a line sheet, and shows what importing it would do."""

    id: str
    person: str
    thread: str
    source: Import


@dataclass(frozen=True)
class SendExport(Job, tag="SendExport"):
    """Sends a person a shoot's results as a file."""

    id: str
    shoot: int
    person: str
    export: Export


@dataclass(frozen=True)
class ListTurnout(Job, tag="ListTurnout"):
    """Tells a person how far each member of the channel has got."""

    id: str
    shoot: int
    person: str
    thread: str


@dataclass(frozen=True)
class RemindAll(Job, tag="RemindAll"):
    """Has each member reminded who has not finished."""

    id: str
    shoot: int


@dataclass(frozen=True)
class RemindBeforeClose(Job, tag="RemindBeforeClose"):
    """Waits for the time to do so before a timed close."""

    shoot: int


@dataclass(frozen=True)
class RemindPerson(Job, tag="RemindPerson"):
    """Sends one reminder, unless the person has had one this hour or wants none."""

    id: str
    shoot: int
    person: str
