"""Keeps an item's one live reply in line with its votes."""

import hashlib
from dataclasses import dataclass, replace

from bot.charts.curve import Curve
from bot.jobs.desk import Desk, Later
from bot.shoot import photos
from bot.shoot.counts import Result
from bot.shoot.model import Shoot
from bot.slack.errors import (
    BadImage,
    Gone,
    NoUploads,
    Revoked,
    SlackTrouble,
    Unavailable,
    Unreachable,
)
from bot.store import work
from bot.store.change import DAY
from bot.store.outbox import Lease
from bot.views import item as views
from bot.views.blocks import View, image, note, payload

_ORPHAN_SECONDS = 45  # after which a file that no chart shows is deleted, whatever became of its job
_NO_PICTURE = note("The picture could not be updated. These figures are current.")


@dataclass(frozen=True, slots=True)
class Chart:
    """What Slack shows, as far as we know."""

    thread: str = ""
    posts: int = 0  # how many replies have stood for it
    ts: str = ""
    file: str = ""
    shared: bool = False  # whether the file is a reply of its own, and not attached
    words: str = ""  # digests; empty while an edit is in doubt
    curve: str = ""


async def refresh(desk: Desk, job: work.RefreshChart, lease: Lease) -> None:
    shoot = await desk.store.shoot(job.channel, job.shoot)
    if shoot and job.item in shoot.items:
        chart = await desk.store.shown(shoot, str(job.item), Chart) or Chart()
        await _Refresh(desk, job, lease, shoot, chart).run()


async def delete_file(desk: Desk, job: work.DeleteFile, _: Lease) -> None:
    shoot = await desk.store.shoot(job.channel, job.shoot)
    chart = await desk.store.shown(shoot, str(job.item), Chart) if shoot else None
    if not chart or chart.file != job.file:
        for ts in await desk.slack.files.messages_of(job.file, job.channel) if job.shared else ():
            await desk.store.mark(work.DeleteMessage(job.channel, ts))
        await desk.slack.files.delete(job.file)


@dataclass
class _Refresh:
    desk: Desk
    job: work.RefreshChart
    lease: Lease
    shoot: Shoot
    chart: Chart
    doubt: str = ""

    async def run(self) -> None:
        desk, job, item = self.desk, self.job, self.shoot.items[self.job.item]
        await self._mark_followers()
        card = item.newest_card
        if (thread := card.thread or card.ts if card else "") != self.chart.thread:
            await self._start_over(thread)
        if not card:
            return
        if (doubt := await desk.store.doubt(job)) and doubt.partition(" ")[0] in ("", self.chart.ts):
            self.doubt = doubt
        result = await desk.results.of(self.shoot, item)
        try:
            await self._show(views.chart(result), self._curve(result))
        except Gone as gone:
            if not self.chart.ts:  # the card itself has gone
                await desk.store.update(job.channel, lambda c: c.revise(photos.without_message(c.channel, card.ts)))
            elif gone.code.startswith("file"):
                raise Unavailable("chat.update", gone.code) from None
            else:
                await self._start_over(thread)
            raise Later(0) from None

    def _curve(self, result: Result) -> Curve | None:
        """A flat line is not worth an upload and an edit."""
        if result.belief.is_flat and not self.chart.file:
            return None
        round = max(
            [
                *result.counts.rounds,
                *(b.round for b in result.item.ballots if b.round not in self.shoot.sealed),
            ],
            default=1,
        )
        return Curve(result.belief, result.before(round), round > 1)

    async def _show(self, view: View, curve: Curve | None) -> None:
        words, drawn = self._digest(payload(view)), self._digest(curve)
        if not self.chart.ts:
            ts, ours = await self.desk.post_once(self.job.channel, self._name, payload(view), self.chart.thread)
            await self._save(ts=ts, words=words if ours else "", curve=self._digest(None) if ours else "")
        if (words, drawn) == (self.chart.words, self.chart.curve):
            return
        # Booked first, so that the picture is uploaded while its edit waits.
        turn = await self.desk.slack.api.book("chat.update")
        try:
            if curve is None:
                await self._edit(view, turn)
            elif url := self.desk.studio.url(curve):
                await self._edit(view + image(views.alt_text(curve.belief), url=url), turn)
            elif drawn == self.chart.curve:
                await self._edit(view, turn, self.chart.file, shared=self.chart.shared)
            else:
                await self._replace_picture(view, curve, turn)
        except _NoPicture as failure:
            await self._without_picture(view, failure.cause, turn)
        except (BadImage, NoUploads) as refusal:
            await self._without_picture(view, refusal, None)
        else:
            await self._save(words=words, curve=drawn)

    async def _replace_picture(self, view: View, curve: Curve, turn: float | None) -> None:
        desk, channel = self.desk, self.job.channel
        if code := await desk.store.recall(channel, "no uploads"):
            raise _NoPicture(NoUploads("upload", code))
        if desk.images == "swap" and not await desk.store.recall(channel, "no swap"):
            file = await self._upload(curve, shared=False)
            if file in await self._edit(view, turn, file):
                return
            await desk.store.remember(channel, "no swap", "1", DAY)
            turn = None
        await self._edit(view, turn, await self._upload(curve, shared=True), shared=True)

    async def _upload(self, curve: Curve, *, shared: bool) -> str:
        desk, job = self.desk, self.job

        async def insure(file: str) -> None:
            await desk.store.mark(work.DeleteFile(job.channel, job.shoot, job.item, file, shared), _ORPHAN_SECONDS)

        channel, thread = (job.channel, self.chart.thread) if shared else (None, None)
        try:
            png, alt = await desk.studio.live(curve), views.alt_text(curve.belief)
            file = await desk.slack.files.upload(
                "chart.png", png, alt=alt, channel=channel, thread=thread, on_id=insure
            )
            if not shared:
                await desk.slack.files.until_processed(file)
        except (Revoked, Unreachable):
            raise
        except SlackTrouble as trouble:
            raise _NoPicture(trouble) from None
        return file

    async def _without_picture(self, view: View, trouble: SlackTrouble, turn: float | None) -> None:
        """The figures still go up, and the old picture goes, so that it can't pose as current."""
        view = view + _NO_PICTURE
        if (words := self._digest(payload(view))) != self.chart.words:
            await self._edit(view, turn)
            await self._save(words=words)
        if isinstance(trouble, NoUploads):
            await self.desk.store.remember(self.job.channel, "no uploads", trouble.code, 600, first_wins=True)
            await self.desk.tell_owners(self.job.channel, trouble, uploads=True)
        else:
            raise Unavailable("picture", trouble.code) if isinstance(trouble, BadImage | Gone) else trouble

    async def _edit(self, view: View, turn: float | None, file: str = "", *, shared: bool = False) -> list[str]:
        old = self.chart
        # Written first: if the answer is lost, we must not believe that the old chart still stands.
        await self._save(file=file, shared=shared, words="", curve="", retire_after=_ORPHAN_SECONDS)
        attached = [file] if file and not shared else [] if (old.file and not old.shared) or not old.words else None
        try:
            return await self.desk.slack.chat.edit(self.job.channel, old.ts, payload(view), attached, turn)
        finally:  # even if the edit failed: no picture is better than one that is out of date
            if old.file not in ("", file):
                await self.desk.store.mark(self._deletion(old))

    async def _start_over(self, thread: str) -> None:
        """The reply has gone, or belongs under a newer card."""
        channel, old = self.job.channel, self.chart
        if ts := old.ts or (old.thread and await self.desk.find_post(channel, self._name, old.thread)):
            await self.desk.store.mark(work.DeleteMessage(channel, ts))
        await self._save(thread=thread, posts=old.posts + 1, ts="", file="", words="", curve="")

    async def _save(self, *, retire_after: float = 0, **fields: object) -> None:
        await self.desk.hold(self.lease)
        old, self.chart = self.chart, replace(self.chart, **fields)  # type: ignore[arg-type]
        change = self.desk.store.errand(self.job.channel)
        change.show(self.job.shoot, str(self.job.item), self.chart)
        if old.file not in ("", self.chart.file):
            change.mark(self._deletion(old), retire_after)
        await self.desk.store.commit(change)

    async def _mark_followers(self) -> None:
        """What else follows from a vote: the board, and the slow timer of an active shoot."""
        change = self.desk.store.errand(self.job.channel)
        change.mark(work.CatchUp(self.job.channel), self.desk.sync_seconds)
        if self.shoot.board > 0:
            change.mark(work.RefreshBoard(self.job.channel, self.job.shoot))
        await self.desk.store.commit(change)

    def _deletion(self, chart: Chart) -> work.DeleteFile:
        return work.DeleteFile(self.job.channel, self.job.shoot, self.job.item, chart.file, chart.shared)

    def _digest(self, value: object) -> str:
        return hashlib.sha256(f"{value}{self.doubt}".encode()).hexdigest()[:12]

    @property
    def _name(self) -> str:
        return f"chart:{self.job.item}:{self.chart.thread}:{self.chart.posts}"


class _NoPicture(Exception):
    """The upload failed before the edit had used its turn."""

    def __init__(self, cause: SlackTrouble) -> None:
        self.cause = cause
