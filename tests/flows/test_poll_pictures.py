"""A poll of pictures shows them side by side, and falls back on each one's cover."""

from tests.flows.test_covers import mention, photos_in
from tests.flows.test_polls import vote

LOGOS = "northwind mark.jpg", "northwind wordmark.jpg", "fox.jpg"


async def start(slack):
    files = await mention(slack, "poll Which logo?", *LOGOS)
    return slack.messages()[-1], list(files.values())


async def test_the_options_share_one_image_that_a_vote_does_not_replace(slack):
    poll, covers = await start(slack)
    (sheet,) = photos_in(poll)
    assert sheet not in covers
    assert poll.buttons[:3] == ["Choose 1", "Choose 2", "Choose 3"]
    await vote(slack, poll, bo="Choose 2")
    assert "Northwind wordmark leads 1 to 0" in poll.shown and photos_in(poll) == [sheet]


async def test_anyone_can_see_them_larger_and_pick_there(slack):
    poll, covers = await start(slack)
    larger = await slack.tap(poll, "See them larger", by="bo")
    assert photos_in(larger) == covers
    await vote(slack, larger, bo="Choose 3")
    assert "Fox leads 1 to 0" in poll.shown


async def test_an_image_that_no_longer_shows_the_options_gives_way_to_their_covers(slack):
    poll, covers = await start(slack)
    await slack.say("drop 2")
    assert photos_in(poll) == [covers[0], covers[2]] and "See them larger" not in poll.buttons


async def test_a_deleted_picture_leaves_the_poll(slack):
    poll, _ = await start(slack)
    await slack.delete(slack.messages()[0])
    await slack.idle()
    assert photos_in(poll) == []


async def test_without_every_thumbnail_the_covers_go_up(slack):
    slack.faults.fail("thumbnail", 500)
    poll, covers = await start(slack)
    assert photos_in(poll) == covers
