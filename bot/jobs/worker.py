"""Claims due jobs and runs them, each kind in a lane of its own so that none holds up another."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bot.jobs import (
    answers,
    ballots,
    board,
    chart,
    choices,
    exports,
    photos,
    repair,
    reports,
    sheet_pictures,
    sheets,
    shortlist,
    summary,
    turnout,
)
from bot.jobs.context import JobContext, LeaseLost, RunLater
from bot.slack.errors import OverLimit, Refused, Throttled, Unavailable, Unreachable
from bot.store.outbox import jobs
from bot.store.outbox.outbox import LEASE_SECONDS, Ending, Gate, Lease
from bot.store.redis.connection import StoreError, is_outage, suppress_outage

log = logging.getLogger(__name__)
_DRAIN_SECONDS = 15
_LONGEST_BACKOFF = 120

_Gates = dict[type[jobs.Job], Gate]


@dataclass(frozen=True)
class Lane:
    """How the jobs of one kind are run."""

    run: Callable[[JobContext, Any, Lease], Awaitable[None]]
    # For a lane whose line can be thousands long.
    gate: Gate = field(default_factory=Gate, kw_only=True)
    width: int = 2  # how many run at once in one process
    # Seconds, at Slack's guaranteed rates, before a job that was enqueued while running runs again.
    rest: float = 0
    edits: bool = False  # whether a run that comes late can put an old state over a newer one


class _Result(NamedTuple):
    """How one run of a job ended, as the outbox is told."""

    ending: Ending
    seconds: float = 0
    reason: str = ""


LANES: dict[type[jobs.Job], Lane] = {
    jobs.RefreshChart: Lane(chart.refresh, width=8, rest=2, edits=True),
    jobs.SendPrivateReply: Lane(answers.send_private_reply, width=16),
    jobs.PostBallots: Lane(ballots.post_next, width=4),
    jobs.EditBallot: Lane(ballots.edit, width=1, edits=True),
    jobs.EditCover: Lane(ballots.edit_cover, width=1, edits=True),
    jobs.ChooseCover: Lane(photos.choose_cover, rest=10),
    jobs.RefreshChoice: Lane(choices.refresh, width=4, rest=1.3, edits=True),
    jobs.PostCull: Lane(choices.post_cull),
    jobs.AddThumbs: Lane(ballots.add_thumbs, width=1),
    jobs.RefreshBoard: Lane(board.refresh, rest=10, edits=True),
    jobs.RefreshShortlist: Lane(shortlist.refresh, edits=True),
    jobs.AnnotateShot: Lane(ballots.annotate, width=1, edits=True),
    jobs.PostSummary: Lane(summary.post),
    jobs.DeleteFile: Lane(chart.delete_file),
    jobs.DeleteMessage: Lane(answers.delete_message),
    jobs.DeleteDoubles: Lane(answers.delete_doubles),
    jobs.WarnVoter: Lane(answers.warn),
    jobs.SendDirectMessage: Lane(answers.send_direct_message),
    jobs.Announce: Lane(answers.announce),
    jobs.PublishHome: Lane(answers.publish_home, edits=True),
    jobs.SendReport: Lane(reports.send_report),
    jobs.ListTurnout: Lane(turnout.list_turnout),
    jobs.RemindAll: Lane(turnout.remind_all),
    jobs.RemindBeforeClose: Lane(turnout.remind_before_close),
    jobs.RemindPerson: Lane(turnout.remind_person),
    jobs.FileUpload: Lane(photos.take, width=1),
    jobs.PreviewImport: Lane(sheets.preview, width=1),
    jobs.UploadPictures: Lane(sheet_pictures.upload, width=1),
    jobs.DeleteUnusedPicture: Lane(sheet_pictures.delete_unused),
    jobs.SendExport: Lane(exports.send, width=1),
    jobs.CountEarlyThumbs: Lane(repair.count_early_thumbs),
    jobs.Reconcile: Lane(repair.reconcile, gate=Gate("reactions.get", 1)),
    jobs.ScheduleRepairs: Lane(repair.catch_up),
    jobs.Repair: Lane(repair.repair),
    jobs.AwaitClose: Lane(repair.await_close),
    jobs.CheckVoters: Lane(repair.check_voters, width=1),
    jobs.RunWaitingCommands: Lane(repair.run_waiting_commands),
}
_EDITORS = {kind for kind, lane in LANES.items() if lane.edits}
_UNREPORTED_TO_OWNERS = (jobs.SendDirectMessage, jobs.RemindPerson, jobs.Repair, jobs.Reconcile)


@asynccontextmanager
async def working(context: JobContext) -> AsyncIterator[None]:
    """On the way out, running jobs get time to finish and the rest are handed back."""
    worker = _Worker(context)
    claiming = [asyncio.create_task(_repeat(step)) for step in (worker.claim, worker.listen)]
    renewing = asyncio.create_task(_repeat(worker.renew))
    try:
        yield
    finally:
        worker.draining = True
        await _cancel(*claiming)
        if worker.claiming:
            await asyncio.gather(worker.claiming, return_exceptions=True)
        if worker.running:
            await asyncio.wait(worker.running, timeout=_DRAIN_SECONDS)
        await _cancel(renewing, *worker.running)


async def _repeat(step: Callable[[], Awaitable[None]]) -> None:
    task = asyncio.current_task()
    # A library's time-out can swallow the cancellation itself.
    while task and not task.cancelling():
        try:
            await step()
        except Exception as error:
            log.error(
                "The worker can't go on yet: %s",
                type(error).__name__,
                exc_info=not is_outage(error),
            )
            await asyncio.sleep(0.5)


async def _cancel(*tasks: asyncio.Task[None]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


class _Worker:
    """The jobs that this process is running, and the steps that claim and renew them."""

    def __init__(self, context: JobContext) -> None:
        self.running: dict[asyncio.Task[None], Lease] = {}
        self.draining = False
        self.claiming: asyncio.Task[tuple[list[Lease], float]] | None = None
        self._context = context
        self._outbox = context.outbox
        self._wake = asyncio.Event()
        self._next_chart = 0.0
        self._redis_was_away = False

    async def claim(self) -> None:
        self._wake.clear()
        now = asyncio.get_running_loop().time()
        busy = Counter(type(lease.job) for lease in self.running.values())
        # The last chart that was chosen gets a moment to book its edit's turn.
        pause = self._next_chart - now if busy[jobs.RefreshChart] else 0
        gates = self._gates(busy, edits_paused=pause > 0)
        # A stop must not fall between a lease and its job, which would then wait for it to end.
        self.claiming = asyncio.create_task(self._claim_and_start(gates, now))
        leases, wait = await asyncio.shield(self.claiming)
        if leases:
            return
        if pause > 0:
            wait = min(wait, pause)
        with suppress(TimeoutError):
            async with asyncio.timeout(wait):
                await self._wake.wait()

    async def _claim_and_start(self, gates: _Gates, now: float) -> tuple[list[Lease], float]:
        leases, wait = await self._claim_leases(gates)
        for lease in leases:
            self._start(lease, now)
        return leases, wait

    def _gates(self, busy: Counter[type[jobs.Job]], *, edits_paused: bool) -> _Gates:
        """The kinds of job that may be claimed now, and what each must wait for."""
        gates = {kind: lane.gate for kind, lane in LANES.items() if busy[kind] < lane.width}
        # A chart is chosen as late as it can be, which is one upload before its edit's turn.
        # Cards wait at the same gate, or they would book every turn first.
        for kind in (jobs.RefreshChart, jobs.EditBallot, jobs.EditCover):
            has_room = gates.pop(kind, None)
            if has_room and not edits_paused:
                gates[kind] = Gate("chat.update", self._context.image_seconds)
        return gates

    async def _claim_leases(self, gates: _Gates) -> tuple[list[Lease], float]:
        try:
            if self._redis_was_away:
                # Events may have run out of retries, and a failover may have lost writes.
                await self._outbox.repair()
                self._redis_was_away = False
            return await self._outbox.claim(gates)
        except StoreError as error:
            self._redis_was_away |= is_outage(error)
            raise

    def _start(self, lease: Lease, now: float) -> None:
        task = asyncio.create_task(self._run(lease))
        self.running[task] = lease
        task.add_done_callback(self._ended)
        if isinstance(lease.job, jobs.RefreshChart):
            self._next_chart = now + self._context.slack.api.interval("chat.update") / 20

    async def listen(self) -> None:
        if await self._outbox.wait_for_work():
            self._wake.set()
            # A flood of votes would wake us all the time, and claiming costs more than a vote.
            await asyncio.sleep(0.01)

    async def renew(self) -> None:
        await asyncio.sleep(LEASE_SECONDS / 5)
        for lease in list(self.running.values()):
            await self._outbox.renew(lease)

    def _ended(self, task: asyncio.Task[None]) -> None:
        del self.running[task]
        self._wake.set()

    async def _run(self, lease: Lease) -> None:
        result = _Result(Ending.LATER)  # if it is cut short
        try:
            with suppress_outage():
                result = await self._attempt(lease)
        finally:
            # Only Redis can say whether the lease was lost, so we wait for it.
            while not await self._report(lease, result) and not self.draining:
                await asyncio.sleep(0.5)

    async def _report(self, lease: Lease, result: _Result) -> bool:
        """False if Redis is down."""
        with suppress_outage():
            was_ours = await self._outbox.finish(lease, *result)
            if not was_ours and type(lease.job) in _EDITORS:
                # We were frozen past the lease, and another worker has run the job meanwhile.
                change = self._context.store.new_change(lease.job.channel)
                change.invalidate(lease.job)
                await self._context.store.commit(change)
            return True
        return False

    async def _attempt(self, lease: Lease) -> _Result:
        """Decides what each way of ending means."""
        job = lease.job
        if isinstance(job, jobs.UnreadableJob):
            log.error("A job is parked, as it can't be read: %s", job.problem)
            return _Result(Ending.PARKED, reason=f"unreadable {job.problem}")
        lane = LANES[type(job)]
        try:
            await lane.run(self._context, job, lease)
        except LeaseLost:
            return _Result(Ending.LATER)
        except (RunLater, Throttled) as wait:
            return _Result(Ending.LATER, wait.seconds)
        except Exception as error:
            return await self._failed(lease, error)
        return _Result(Ending.DONE, lane.rest / self._context.slack.api.pace)

    async def _failed(self, lease: Lease, error: Exception) -> _Result:
        """A failure that will pass is tried again, and any other is parked."""
        job = lease.job
        about = {"job": job.tag, "channel": job.channel}
        if isinstance(error, Unreachable | OverLimit) and not isinstance(
            job, _UNREPORTED_TO_OWNERS
        ):
            await self._context.tell_owners(job.channel, error)
        if isinstance(error, Unavailable) or is_outage(error):
            log.warning("A job will be tried again: %s", error, extra=about)
            backoff = min(2 ** min(lease.failures, 10), _LONGEST_BACKOFF)
            return _Result(Ending.FAILED, backoff / self._context.slack.api.pace)
        expected = isinstance(error, Refused)
        log.error("A job is parked: %s", error, extra=about, exc_info=not expected)
        return _Result(Ending.PARKED, reason=str(error) if expected else type(error).__name__)
