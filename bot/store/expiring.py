"""Every kind of key that expires, with its type and lifetime. Losing one loses no vote."""

from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from bot.shoot.codec import decode, encode
from bot.shoot.commands.sheets import Draft
from bot.shoot.photos import Upload
from bot.shoot.thumbs import Reaction
from bot.shoot.undo import UndoEntry

T = TypeVar("T")
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


@dataclass(frozen=True)
class Expiring(Generic[T]):
    """A kind of key. It holds one value of its type or, where said, a set or list of them."""

    name: str
    type: type[T]
    seconds: int

    def at(self, channel: str, *parts: object) -> "ExpiringKey[T]":
        return ExpiringKey(self, channel, parts)

    def encode(self, value: T) -> str:
        return value if isinstance(value, str) else encode(value)

    def decode(self, raw: str) -> T:
        return cast(T, raw) if self.type is str else decode(self.type, raw)


@dataclass(frozen=True)
class ExpiringKey(Generic[T]):
    """One key of such a kind."""

    kind: Expiring[T]
    channel: str
    parts: tuple[object, ...]


# That a change was made, by its name. Slack retries an event for a day.
APPLIED = Expiring("once", bool, 2 * DAY)
# By the upload and its caption. A backup has these, or repair would file its photos again.
UPLOAD_FILED = Expiring("once:upload", bool, 31 * DAY)
BUTTON_PRESSED = Expiring("once:press", bool, 10)
DRAFT_IMPORTED = Expiring("once:import", bool, 2 * DAY)

# By a revision: the next one, and the documents that it changed.
NEXT_REVISION = Expiring("after", str, 10 * MINUTE)
# By a job and a message: a token that differs each time its record of Slack is to be distrusted.
INVALIDATION = Expiring("doubt", str, DAY)

# A set, by a message that was not yet known as a ballot.
EARLY_THUMBS = Expiring("early", Reaction, HOUR)
# A set of ballots, by shoot and person.
SKIPPED = Expiring("skipped", str, 7 * DAY)
# A list, by person.
UNDO_STACK = Expiring("undo", UndoEntry, 7 * DAY)

# By its message: an upload whose person is being asked what to do with it.
UNSURE_UPLOAD = Expiring("upload", Upload, 7 * DAY)
UPLOAD_DELETED = Expiring("deleted", bool, DAY)
# By person and request.
IMPORT_DRAFT = Expiring("draft", Draft, DAY)
# By its draft: that an import was undone, so its pictures are no longer wanted.
IMPORT_UNDONE = Expiring("import undone", bool, 7 * DAY)
# By shoot: the items whose pictures are on their way. If that stalls, their cards wait no longer.
PICTURES_COMING = Expiring("pictures", tuple[int, ...], 2 * MINUTE)
# The shoot to call the channel to vote on once its cards are up.
INVITATION = Expiring("invitation", int, DAY)
# By request: the direct conversation in which an export was announced.
EXPORT_CONVERSATION = Expiring("export", str, DAY)

# By a post's tag: when the first try began, and the message that stands for it.
POST_BEGUN = Expiring("posting", float, 7 * DAY)
POSTED = Expiring("posted", str, 7 * DAY)
# By a post's name: the file that holds its chart.
REPORT_IMAGE = Expiring("picture", str, HOUR)
# That charts' images are to be shared, not swapped.
NO_SWAP = Expiring("no swap", bool, DAY)
# Slack's reason for refusing files.
NO_UPLOADS = Expiring("no uploads", str, 10 * MINUTE)

# When the restored backup was made: for a channel, and by name for each ballot that it owed.
RESTORED = Expiring("restored", float, 2 * DAY)
RESTORED_POST = Expiring("restored", float, 30 * DAY)
# By person, with no channel: the reminder that they got in the last hour.
REMINDED = Expiring("reminded", str, HOUR)
# By role and process, with no channel: that it is running.
RUNNING = Expiring("running", bool, 30)
# With no channel: when a bot with the same token and another store was last seen to post.
OTHER_BOT = Expiring("other bot", float, HOUR)
# For `doctor`: its write, and by a test post's tag, that the post's event came.
TEST_WRITE = Expiring("test", bool, MINUTE)
TEST_HEARD = Expiring("heard", bool, MINUTE)
# A counter, by person and minute, with no channel.
COMMANDS_GIVEN = Expiring("commands", int, 2 * MINUTE)
