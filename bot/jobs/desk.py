"""What a job works with."""

import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from bot.charts.studio import Studio
from bot.slack.errors import Gone, SlackTrouble
from bot.slack.gateway import Slack
from bot.store import work
from bot.store.change import DAY
from bot.store.outbox import Lease, Outbox
from bot.store.results import Results
from bot.store.store import Store
from bot.views import notices
from bot.views.blocks import Site, payload

_CLOCK_SKEW = 120


class Later(Exception):
    """The job has not failed, and wants to run again."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class LeaseLost(Exception):
    """The job has become another worker's."""


@dataclass(frozen=True)
class Desk:
    store: Store
    results: Results
    outbox: Outbox
    slack: Slack
    site: Site
    studio: Studio
    images: Literal["swap", "share"]
    sync_seconds: float

    @property
    def picture_seconds(self) -> float:
        """About how long it takes to get a chart's image ready for its edit."""
        return 0.02 if self.studio.is_public else self.slack.files.processing + 0.1

    async def hold(self, lease: Lease) -> None:
        if not await self.outbox.renew(lease):
            raise LeaseLost

    async def post_once(self, channel: str, name: str, message: work.Payload, thread: str = "") -> tuple[str, bool]:
        """Posts a message unless an earlier try did. Returns its ts, and whether this call posted it."""
        if ts := await self.find_post(channel, name, thread):
            return ts, False
        tag = _tag(name)
        await self.store.remember(channel, f"posting:{tag}", str(time.time()), 7 * DAY, first_wins=True)
        ours = await self.slack.chat.post(channel, message, tag, thread)
        ts = await self.store.remember(channel, f"posted:{tag}", ours, 7 * DAY, first_wins=True)
        if ts != ours:  # we were frozen past our lease, and another worker has posted it
            await self.store.mark(work.DeleteMessage(channel, ours))
        return ts, ts == ours

    async def find_post(self, channel: str, name: str, thread: str = "") -> str:
        """Asks Slack only if a try began and never heard back."""
        tag = _tag(name)
        if not (began := await self.store.recall(channel, f"posting:{tag}")):
            return ""
        if ts := await self.store.recall(channel, f"posted:{tag}"):
            return ts
        with suppress(Gone):
            if ts := await self.slack.chat.find(channel, tag, thread, float(began) - _CLOCK_SKEW):
                return await self.store.remember(channel, f"posted:{tag}", ts, 7 * DAY, first_wins=True)
        return ""

    async def tell_owners(self, channel: str, trouble: SlackTrouble, *, uploads: bool = False) -> None:
        """At most once in two days for each kind of trouble."""
        shoot = (await self.store.channel(channel)).shoot
        message = payload(notices.trouble(self.site, channel, trouble.code, uploads=uploads))
        for owner in shoot.owners if shoot else ():
            await self.store.mark(work.Write(channel, owner, message), once=f"trouble:{uploads}:{owner}")


def _tag(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:20]
