"""A line sheet's pictures become its items' covers."""

import pytest

from bot.sandbox import Upload
from bot.shoot import limits
from bot.store.outbox import jobs
from tests.harness import eventually, photo
from tests.sheets.files import as_csv, picture, with_part, with_pictures

WAY_ROUND = "each named by its item's code or name"


def rows(count):
    return [["Code", "Name"], *([f"A{n}", f"Style {n}"] for n in range(1, count + 1))]


def sheet(count):
    pictures = {f"C{n + 2}": picture((n, 0, 0)) for n in range(count)}
    return with_pictures(rows(count), pictures)


async def preview_of(slack, data, by="ana"):
    return await slack.answered(slack.mention(by=by, files=[Upload("range.xlsx", data)]), by)


async def bring_in(slack, data, by="ana"):
    return await slack.tap(await preview_of(slack, data, by), "Import", by)


def uploaded(slack):
    """The names of the bot's files, by id."""
    files = slack.workspace.files.values()
    ours = (file for file in files if file.user == slack.bot_user_id and not file.deleted)
    return {file.id: file.name for file in ours if file.completed}


def covers(slack):
    """The name of the bot's file on each card that has one."""
    files = uploaded(slack).items()
    return [name for card in slack.cards() for id, name in files if id in str(card.blocks)]


async def test_pictures_are_counted_in_the_preview_and_reach_the_cards_and_the_pdf(slack):
    preview = await preview_of(slack, sheet(14))
    assert "14 pictures found" in preview.shown and WAY_ROUND not in preview.shown
    assert not uploaded(slack)

    done = await slack.tap(preview, "Import")
    assert "Adding 14 pictures" in done.shown
    await slack.tap(done, "Open all")
    assert covers(slack) == [f"A{n}.jpg" for n in range(1, 15)]
    for command in ("1 8/10", "pick 1", "export pdf"):
        await slack.say(command)
    assert b"/DCTDecode" in slack.direct("ana")[-1].files[0].data


async def test_cards_that_are_up_get_their_pictures_once_and_undo_takes_them_off(slack):
    await slack.tap(await bring_in(slack, as_csv(rows(2))), "Open all")
    assert "Only owners" in (await bring_in(slack, sheet(2), by="bo")).shown
    await bring_in(slack, sheet(2))
    assert covers(slack) == ["A1.jpg", "A2.jpg"]

    again = await preview_of(slack, sheet(2))
    assert "Keeping the photo that is already here: 2 items" in again.shown
    await slack.tap(again, "Import")
    assert len(uploaded(slack)) == 2
    await slack.say("undo")  # of the import that changed nothing
    assert "pictures are taken off" in await slack.say("undo")
    assert not uploaded(slack) and "slack_file" not in str([c.blocks for c in slack.cards()])


async def test_an_item_keeps_the_photo_that_it_has(slack):
    await slack.answered(slack.mention("add Style 1 [A1]", by="ana", files=[photo("own.jpg")]))
    await bring_in(slack, sheet(2))
    assert list(uploaded(slack).values()) == ["A2.jpg"]


async def test_undo_stops_the_pictures_that_are_still_to_come(slack):
    preview = await preview_of(slack, sheet(2))
    slack.faults.fail("download", "hang")
    await slack.click(preview, "Import", by="ana")
    await eventually(lambda: len(slack.called("download")) == 2)
    await slack.command("undo", by="ana")
    slack.faults.clear()
    await slack.idle()
    shoot = await slack.context.store.shoot(slack.channel, 1)
    assert [item.photo for item in shoot.items.values()] == [None, None]


async def test_an_upload_whose_answer_was_lost_is_made_again_and_the_stray_deleted(slack):
    slack.faults.fail("files.completeUploadExternal", 500, after=True)
    await slack.tap(await bring_in(slack, sheet(2)), "Open all")
    assert covers(slack) == ["A1.jpg", "A2.jpg"] and len(uploaded(slack)) == 3

    store = slack.context.store
    due = store.keys.outbox("due", jobs.DeleteUnusedPicture.tag)
    await store.redis.zadd(due, dict.fromkeys(await store.redis.zrange(due, 0, -1), 0))
    await slack.idle()
    assert covers(slack) == list(uploaded(slack).values()) == ["A1.jpg", "A2.jpg"]


@pytest.mark.parametrize(
    ("method", "error", "cause"),
    [
        ("files.getUploadURLExternal", "file_uploads_disabled", "does not let me upload"),
        ("files.info", "file_deleted", "The sheet was deleted"),
        ("files.getUploadURLExternal", 500, "Slack kept failing"),
    ],
)
async def test_pictures_that_cannot_reach_slack_are_reported(slack, method, error, cause):
    preview = await preview_of(slack, sheet(2))
    slack.faults.fail(method, error, times=None)
    await slack.tap(preview, "Import")
    (report,) = await eventually(lambda: [m for m in slack.private("ana") if cause in m.shown])
    assert "No picture was added for #1, #2" in report.shown and WAY_ROUND in report.shown

    slack.faults.clear()
    await bring_in(slack, sheet(2))
    assert len(uploaded(slack)) == 2


async def test_a_damaged_picture_is_reported_and_the_rest_are_added(slack):
    data = with_part(sheet(14), "xl/media/image1.png", lambda png: png[:50])
    report = await bring_in(slack, data)
    assert "No picture was added for #1." in report.shown and len(uploaded(slack)) == 13


async def test_an_import_takes_only_so_many_and_the_next_takes_more(slack, monkeypatch):
    monkeypatch.setattr(limits, "SHEET_PICTURES", 2)
    preview = await preview_of(slack, sheet(3))
    assert "An import takes 2. Import it again for the rest." in preview.shown
    await slack.tap(preview, "Import")
    assert len(uploaded(slack)) == 2
    await bring_in(slack, sheet(3))
    assert len(uploaded(slack)) == 3


async def test_a_sheet_without_pictures_says_how_to_add_photos_and_that_works(slack):
    preview = await preview_of(slack, as_csv(rows(2)))
    assert "No pictures found" in preview.shown and WAY_ROUND in preview.shown
    await slack.tap(preview, "Import")
    await slack.answered(slack.post("", by="ana", files=[photo("A2.jpg")]))
    assert "slack_file" in str(slack.cards(2)[0].blocks)

    linked = as_csv([["Name", "Image"], ["Tee", "https://a.example/1.jpg"]])
    assert WAY_ROUND not in (await preview_of(slack, linked)).shown


async def test_erase_leaves_no_trace_of_who_brought_the_pictures(slack):
    await bring_in(slack, sheet(1))
    await slack.cli("erase", "--user", slack.person("ana"), "--yes")
    shoot = await slack.context.store.shoot(slack.channel, 1)
    assert shoot.items[1].photo and slack.person("ana") not in repr(shoot)


async def test_the_command_line_says_that_it_leaves_pictures_out(slack):
    result = await slack.cli("import", "-", "--channel", slack.channel, stdin=sheet(2))
    assert b"2 new" in result.stdout and "leaves out the items' 2 pictures" in result.stderr


async def test_cards_opened_at_once_wait_for_their_pictures_and_end_in_a_call_to_vote(slack):
    preview = await preview_of(slack, sheet(14))
    slack.faults.fail("files.getUploadURLExternal", 429, retry_after=1)
    await slack.click(preview, "Import", by="ana")
    await slack.command("open all", by="ana")
    await eventually(lambda: "Please vote on the 14 items above" in slack.messages()[-1].shown)
    assert len(covers(slack)) == 14 and not any(card.edits for card in slack.cards())
    dealt = await slack.tap(slack.messages()[-1], "Vote", by="bo")
    assert "Style" in dealt.shown


async def test_a_shot_takes_over_as_the_cover(slack):
    await bring_in(slack, sheet(1))
    await slack.say("open all")
    (card,) = slack.cards()
    shot = await slack.post(by="ana", thread=card, files=[photo("front.jpg")])
    await eventually(lambda: shot.files[0].id in str(card.blocks))
