"""The three jobs that the manual starts from, each done with buttons and no command."""

import re

from tests.flows.test_whole_shoot import LINE_SHEET
from tests.harness import Upload, photo


def newest(slack, label):
    """The last message in which ana has this button."""
    messages = [*slack.messages(), *slack.private("ana"), *slack.direct("ana")]
    with_it = [each for each in messages if any(label in button for button in each.buttons)]
    return max(with_it, key=lambda message: message.ts)


async def tap(slack, *labels):
    for label in labels:
        await slack.click(newest(slack, label), label, by="ana")
        await slack.idle()


async def fill_in(slack, **fields):
    form = await slack.submit(fields, by="ana")
    await slack.idle()
    return form


async def mention(slack, words, *files):
    await slack.mention(words, by="ana", files=files)
    await slack.idle()


def frames(first):
    return [photo(f"DSC0{number}.JPG") for number in range(first, first + 5)]


def jargon(slack):
    seen = [*slack.messages(), *slack.private("ana"), *slack.direct("ana"), slack.home("ana")]
    words = " ".join(each.shown for each in seen if each).lower()
    return re.findall(r"(?<!#)\b(?:shoots?|rounds?|priors?|tally|tallies)\b", words)


LOGOS = photo("wordmark.jpg"), photo("monogram.jpg"), photo("fox.jpg")


async def test_a_design_lead_polls_three_logos(slack):
    await mention(slack, "pick your favourite", *LOGOS)
    await tap(slack, "Start a poll", "Fox", "Close the poll", "How sure", "PDF")
    assert "Fox won, 1 of 1." in slack.messages()[-1].shown
    assert slack.direct("ana")[-1].files[0].data.startswith(b"%PDF")
    assert "A poll of 3 options" in await slack.say("")
    assert not jargon(slack)


async def test_a_design_lead_has_three_logos_thumbed(slack):
    await mention(slack, "which logo should we go with?", *LOGOS)
    await tap(slack, "An item for each")
    for card, up in zip(slack.cards(), (2, 3, 6), strict=True):
        await slack.crowd(card, up=up, down=6 - up)
    await tap(slack, "Who has voted", "Ranking", "Decide", "Confirm", "Spreadsheet")
    assert "✓ #3 Fox" in newest(slack, "Spreadsheet").shown
    for words in ("", "help", "status", "owner", "summary", "close"):
        await slack.say(words)
    await slack.open_home("ana")
    await slack.idle()
    assert not jargon(slack)


async def test_a_photo_editor_gets_from_camera_names_to_the_selects(slack):
    await mention(slack, "pick the best frame of the slip", *frames(1000))
    await tap(slack, "Shots of one item")
    await fill_in(slack, item="Silk Slip")
    await slack.post(by="ana", files=frames(2000))
    await slack.idle()
    await tap(slack, "Another item")
    assert "Did you mean #1" in (await fill_in(slack, item="Slik Slip")).errors["item"]
    await fill_in(slack, item="Robe")
    await slack.click(newest(slack, "2.1"), "2.2", by="bo")
    await tap(slack, "1.2", "2.3", "Results", "Select 2.3", "All selects", "retoucher")
    assert slack.direct("ana")[-1].files[0].data.split() == [b"DSC01001", b"DSC02002"]
    await tap(slack, "Close voting")
    assert "closed" in (await slack.tap(newest(slack, "None of these"), "2.1", by="bo")).shown


async def test_a_note_for_the_retoucher_is_not_taken_for_dropping(slack):
    await slack.add("Slip", "Robe")
    for note in ("note on 1.2: remove the crease", "on 1, take the label out", "1.2 delete"):
        assert "drop #" not in await slack.say(note), note
    assert "export selects" in await slack.say("send the selects to the studio")


async def test_a_producer_gets_from_a_line_sheet_to_the_clients_pdf(slack):
    sheet = "\n".join(LINE_SHEET.splitlines()[:11])
    await mention(slack, "here is the range", Upload("range.csv", sheet.encode()))
    await tap(slack, "Import 10", "Open all")
    for card, up in zip(slack.cards(), (5, 5, 4, 4, 2, 2, 1, 1, 0, 0), strict=True):
        await slack.crowd(card, up=up, down=5 - up)
    await tap(slack, "Ranking", "Decide", "Pick 3", "Start a run-off")
    runoff = newest(slack, "Close the run-off")
    for label in {"Choose #1", "Choose #2", "Choose #4"}.intersection(runoff.buttons):
        await slack.click(runoff, label, by="bo")
    await tap(slack, "Close the run-off", "Confirm", "PDF for the client")
    assert re.findall(r"✓ #(\d)", newest(slack, "PDF").shown) == ["1", "2", "4"]
    assert slack.direct("ana")[-1].files[0].data.startswith(b"%PDF")


async def test_a_timed_close_offers_a_reminder(slack):
    await slack.add("Lace")
    await slack.say("close in 2 hours")
    await tap(slack, "Remind people beforehand")
    assert "30 minutes before" in slack.private("ana")[-1].shown
