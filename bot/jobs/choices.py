"""Keeps the messages of polls, run-offs and culls in line with the store."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.jobs import contact_sheets, images
from bot.jobs.context import JobContext, RunLater
from bot.shoot import choosing, rounds
from bot.shoot.choices import Choice, ChoiceCounts, ChoiceKind
from bot.shoot.codec import digest
from bot.shoot.covers import cover_photo
from bot.shoot.model import Shoot
from bot.slack.errors import Gone, SlackFailure
from bot.store.change import Change
from bot.store.keys import POLL_CHART
from bot.store.outbox import jobs
from bot.store.outbox.outbox import Lease
from bot.store.votes import picks
from bot.views import choices as views
from bot.views.blocks import View, payload


@dataclass(frozen=True, slots=True)
class PostedChoice:
    """What Slack shows, as far as we know."""

    posts: int = 0  # how many messages have stood for it before
    words: str = ""  # a digest; empty while an edit's outcome is unknown
    announced: float = 0  # the closing whose result was posted
    result_ts: str = ""  # that post
    result: str = ""  # a digest of its words
    sheet: str = ""  # the file that shows a poll's or a run-off's options side by side
    sheet_of: str = ""  # a digest of those options


async def refresh(context: JobContext, job: jobs.RefreshChoice, lease: Lease) -> None:
    """A poll or a run-off."""
    shoot = await context.store.shoot(job.channel, job.shoot)
    if not shoot:
        return
    choice, now = shoot.choices[job.choice - 1], time.time()
    if choice.withdrawn:
        await _set_message(context, shoot, choice, "")
    elif shoot.is_poll and shoot.sealed and shoot.is_closed(now):
        await context.store.update(job.channel, lambda change: _reveal(change, job.shoot))
        raise RunLater(0)
    else:
        await _show(context, job, lease, shoot, now)
    if shoot.is_poll:
        await context.store.enqueue(jobs.RefreshChart(*shoot.address, POLL_CHART))
    closes_at = choosing.closes_at(shoot, choice)
    if closes_at and closes_at > now:
        await context.store.enqueue(job, closes_at - time.time())


async def post_cull(context: JobContext, job: jobs.PostCull, lease: Lease) -> None:
    """New frames get a new message, as Slack may not show an image that an edit adds."""
    shoot = await context.store.shoot(job.channel, job.shoot)
    if not shoot:
        return
    choice = shoot.choices[job.choice - 1]
    shots = views.culled_shots(shoot, choice)
    if choosing.is_closed(shoot, choice, time.time()) and choice.ts:
        return
    if not shots:
        await _set_message(context, shoot, choice, "")
        return
    item = shoot.items[choice.items[0]]
    frames = [(shot.position, shot.photo.file) for shot in shots]
    words = digest([choice.serial, item.title, frames])
    posted = await _posted(context, shoot, choice)
    if choice.ts and posted.words == words:
        return
    name = f"{_post_name(shoot, choice, posted)}:{words}"
    ts = await context.posts.find(job.channel, name)
    if not ts:
        sheets = await contact_sheets.of_frames(context, item, shots)

        async def post(sheet_images: View) -> str:
            message = payload(views.cull_message(context.links, shoot, choice, sheet_images))
            return (await context.posts.post_once(job.channel, name, message))[0]

        ts = await images.send(context, lease, name, sheets, f"The shots of {item.label}", post)
    await _set_message(context, shoot, choice, ts)
    await _record(context, lease, shoot, choice, PostedChoice(posted.posts + 1, words))


async def _show(
    context: JobContext, job: jobs.RefreshChoice, lease: Lease, shoot: Shoot, now: float
) -> None:
    choice = shoot.choices[job.choice - 1]
    posted = await _posted(context, shoot, choice)
    # Booked first, so that the edit has the picks that came while it waited for its turn.
    turn = await _turn_if_stale(context, job, shoot, posted, now) if choice.ts else None
    if not choice.ts:
        posted = await _with_sheet(context, shoot, choice, posted)
    (counts,) = await picks.counts(context.store, shoot, [choice])
    view = views.choice_message(shoot, choice, counts, now, _sheet(shoot, choice, posted))
    message = payload(view)
    words = digest([message, await context.store.invalidations(job)])
    if not choice.ts:
        name = _post_name(shoot, choice, posted)
        ts, is_new = await images.post_with_photos(context, lease, name, view)
        await _set_message(context, shoot, choice, ts)
        await _record(context, lease, shoot, choice, replace(posted, words=words if is_new else ""))
        return  # recording the message enqueues this job again
    if turn is not None:
        await _edit(context, lease, shoot, choice, message, turn)
        posted = replace(posted, words=words)
        await _record(context, lease, shoot, choice, posted)
    closes_at = choosing.closes_at(shoot, choice)
    if closes_at and closes_at <= now:
        await _announce(context, lease, shoot, choice, counts, closes_at)


async def _with_sheet(
    context: JobContext, shoot: Shoot, choice: Choice, posted: PostedChoice
) -> PostedChoice:
    """If Slack gives any trouble, the covers go instead, and at once."""
    options = _pictured(shoot, choice)
    name = f"{_post_name(shoot, choice, posted)}:{options}"
    items = choosing.offered_items(shoot, choice)
    with suppress(SlackFailure):
        if draw := await contact_sheets.of_options(context, choice, items):
            file = await images.uploaded(context, shoot.channel, name, draw, views.SIDE_BY_SIDE)
            return replace(posted, sheet=file, sheet_of=options)
    return posted


def _sheet(shoot: Shoot, choice: Choice, posted: PostedChoice) -> str:
    """It stands only while the options are as it shows them."""
    stands = posted.sheet and posted.sheet_of == _pictured(shoot, choice)
    return posted.sheet if stands else ""


def _pictured(shoot: Shoot, choice: Choice) -> str:
    items = choosing.offered_items(shoot, choice)
    return digest([(item.number, item.title, cover_photo(item)) for item in items])


async def _announce(
    context: JobContext,
    lease: Lease,
    shoot: Shoot,
    choice: Choice,
    counts: ChoiceCounts,
    closed_at: float,
) -> None:
    """Each closing has one post, which is corrected if a pick from before it arrives after."""
    posted = await _posted(context, shoot, choice)
    message = payload(views.result_post(context.links, shoot, choice, counts))
    words = digest(message)
    if (posted.announced, posted.result) == (closed_at, words):
        return
    ts, is_new = posted.result_ts, False
    if posted.announced != closed_at:
        name = f"result:{shoot.started}:{choice.number}:{closed_at}"
        ts, is_new = await context.posts.post_once(shoot.channel, name, message)
    if not is_new:
        with suppress(Gone):
            await context.slack.chat.edit(shoot.channel, ts, message)
    if choice.kind is ChoiceKind.RUNOFF and shoot.board.is_up:
        await context.store.enqueue(jobs.RefreshBoard(*shoot.address))
    posted = replace(posted, announced=closed_at, result_ts=ts, result=words)
    await _record(context, lease, shoot, choice, posted)


async def _turn_if_stale(
    context: JobContext, job: jobs.RefreshChoice, shoot: Shoot, posted: PostedChoice, now: float
) -> float | None:
    """Waits for a turn to edit, unless the message is current."""
    choice = shoot.choices[job.choice - 1]
    (counts,) = await picks.counts(context.store, shoot, [choice])
    view = views.choice_message(shoot, choice, counts, now, _sheet(shoot, choice, posted))
    if digest([payload(view), await context.store.invalidations(job)]) == posted.words:
        return None
    turn = await context.slack.api.book("chat.update")
    await context.slack.api.wait(turn)
    return turn


async def _edit(
    context: JobContext,
    lease: Lease,
    shoot: Shoot,
    choice: Choice,
    message: jobs.Payload,
    turn: float,
) -> None:
    posted = replace(await _posted(context, shoot, choice), words="")
    await _record(context, lease, shoot, choice, posted)
    try:
        await context.slack.chat.edit(shoot.channel, choice.ts, message, turn=turn)
    except Gone:  # deleted, or too old to edit: the picks stand, and need a message
        await _record(context, lease, shoot, choice, replace(posted, posts=posted.posts + 1))
        await _set_message(context, shoot, choice, "")
        raise RunLater(0) from None


def _reveal(change: Change, number: int) -> None:
    if poll := change.channel.shoots.get(number):
        change.save(change.channel.with_shoot(rounds.revealed(poll)))


def _post_name(shoot: Shoot, choice: Choice, posted: PostedChoice) -> str:
    return f"choice:{shoot.started}:{choice.number}:{posted.posts}"


async def _posted(context: JobContext, shoot: Shoot, choice: Choice) -> PostedChoice:
    posted = await context.store.shown(shoot, f"choice:{choice.number}", PostedChoice)
    return posted or PostedChoice()


async def _record(
    context: JobContext, lease: Lease, shoot: Shoot, choice: Choice, posted: PostedChoice
) -> None:
    async with context.recording(lease) as change:
        change.record_shown(shoot.number, f"choice:{choice.number}", posted)


async def _set_message(context: JobContext, shoot: Shoot, choice: Choice, ts: str) -> None:
    """The one that it had is deleted."""

    def decide(change: Change) -> None:
        latest = change.channel.shoots.get(shoot.number)
        if not latest:
            return
        old = latest.choices[choice.number - 1]
        if old.ts != ts:
            change.save(change.channel.with_shoot(latest.with_choice(replace(old, ts=ts))))
        if old.ts not in ("", ts):
            change.enqueue(jobs.DeleteMessage(shoot.channel, old.ts))

    await context.store.update(shoot.channel, decide)
