"""What the words that came with a sheet ask for is offered after the import."""

import asyncio
from datetime import UTC, datetime

import pytest

from bot.sandbox import Upload
from bot.shoot.parsing.wishes import deadline_asked, picks_asked

SHEET = Upload("range.csv", "\n".join(["Name", *(f"Style {n}" for n in range(10))]).encode())
MONDAY_NOON = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()


async def bring_in(slack, words, by="ana"):
    preview = await slack.answered(slack.mention(words, by=by, files=[SHEET]), by)
    return await slack.tap(preview, "Import", by)


async def goal_of(slack):
    shoot = await slack.context.store.shoot(slack.channel, 1)
    return shoot.target, shoot.closes_at and f"{datetime.fromtimestamp(shoot.closes_at, UTC):%H:%M}"


async def test_one_tap_opens_all_and_sets_what_was_asked_and_undo_unsets_it(slack):
    done = await bring_in(slack, "we need 8 picks from this for the client by 6pm")
    offer, *others = done.buttons
    assert offer.startswith("Open all, to pick 8 by ") and offer.endswith("18:00")
    assert others == ["Open all", "List", "Undo"] and await goal_of(slack) == (0, None)

    answer = await slack.tap(done, offer)
    assert "pick 8 of 10" in answer.shown and "Style" not in answer.shown
    assert len(slack.cards()) == 10 and await goal_of(slack) == (8, "18:00")
    await slack.tap(answer, "Undo")
    assert await goal_of(slack) == (0, None)


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("pick three", "Open all, to pick 3"),
        ("we need 12", "Open all"),
        ("here are 10 styles", "Open all"),
    ],
)
async def test_only_what_can_be_done_is_offered(slack, words, first):
    assert (await bring_in(slack, words)).buttons[0] == first


async def test_someone_who_is_no_owner_is_offered_no_goal(slack):
    await slack.add("Lace")
    assert (await bring_in(slack, "pick 3", by="bo")).buttons[0] == "Open all"


async def test_a_time_that_has_passed_closes_nothing(slack):
    await asyncio.to_thread(deadline_asked, "by noon", "UTC", MONDAY_NOON)  # loads dateparser
    done = await bring_in(slack, "votes due in 3 seconds")
    assert done.buttons[0].startswith("Open all, until ")
    await asyncio.sleep(3)
    assert "That time has passed" in (await slack.tap(done, done.buttons[0])).shown
    assert await goal_of(slack) == (0, None)


@pytest.mark.parametrize(
    ("words", "picks", "deadline"),
    [
        ("we need 8 picks from this for the client by 6pm", 8, "04 Jan 18:00"),
        ("here are 24 styles, pick the best eight by 6", 8, "04 Jan 18:00"),
        ("need 8 out of 24 by Friday 5pm please", 8, "08 Jan 17:00"),
        ("this morning's sheet. Top 5 by 10", 5, "05 Jan 10:00"),
        ("get it down to 12 before 14 Feb", 12, "14 Feb 23:59"),
        ("6 selects by 5.30pm Paris for Friday's shoot", 6, "04 Jan 16:30"),
        ("sorted by category, deadline is tomorrow noon", 0, "05 Jan 12:00"),
        ("by eod we want 4", 4, "04 Jan 17:00"),
        ("SS27 drop 2, shot on Monday by Ana", 0, None),
        ("we need 3 people to vote", 0, None),
        ("", 0, None),
    ],
)
def test_the_count_and_the_deadline_are_read(words, picks, deadline):
    moment = deadline_asked(words, "UTC", MONDAY_NOON)
    shown = f"{datetime.fromtimestamp(moment, UTC):%d %b %H:%M}" if moment else None
    assert (picks_asked(words), shown) == (picks, deadline)
