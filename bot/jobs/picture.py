"""Gets a chart's image into Slack as a file, in the way that works in its channel."""

from dataclasses import dataclass

from bot.charts.curve import Curve
from bot.jobs.desk import STRAY_SECONDS, Desk
from bot.slack.errors import NoUploads
from bot.store import work
from bot.store.change import DAY
from bot.views.item import alt_text


@dataclass(frozen=True, slots=True)
class Picture:
    file: str = ""  # empty for none
    shared: bool = False  # whether the file is a reply of its own

    @property
    def attached(self) -> list[str]:
        return [self.file] if self.file and not self.shared else []

    def deletion(self, chart: work.RefreshChart) -> work.DeleteFile:
        return work.DeleteFile(chart.channel, chart.shoot, chart.item, self.file, self.shared)


async def upload(desk: Desk, chart: work.RefreshChart, curve: Curve, thread: str) -> Picture:
    """Unless the chart comes to show the file, it is deleted, whatever becomes of the job."""
    if code := await desk.store.recall(chart.channel, "no uploads"):
        raise NoUploads("upload", code)
    shared = desk.images == "share" or bool(await desk.store.recall(chart.channel, "no swap"))

    async def insure(file: str) -> None:
        await desk.store.mark(Picture(file, shared).deletion(chart), STRAY_SECONDS)

    png, alt = await desk.studio.live(curve), alt_text(curve.belief)
    channel, reply_to = (chart.channel, thread) if shared else (None, None)
    file = await desk.slack.files.upload("chart.png", png, alt=alt, channel=channel, thread=reply_to, on_id=insure)
    if not shared:
        await desk.slack.files.until_processed(file)
    return Picture(file, shared)


async def stop_swapping(desk: Desk, channel: str) -> None:
    """For a day, pictures are shared into the thread."""
    await desk.store.remember(channel, "no swap", "1", DAY)


async def stop_uploading(desk: Desk, channel: str, refusal: NoUploads) -> None:
    """For ten minutes, charts go without pictures."""
    await desk.store.remember(channel, "no uploads", refusal.code, 600, first_wins=True)
    await desk.tell_owners(channel, refusal, uploads=True)
