"""An owner settles, changes and shares the selects by tapping."""

from bot.sandbox import Upload
from tests.flows.test_photos import upload
from tests.flows.test_splitting import camera, culls


async def culled(slack, count=5, **picks):
    """The cull of #1 Slip, and its files' ids."""
    await slack.add("Slip")
    original = await upload(slack, *camera(count), caption="1")
    (cull,) = culls(slack)
    for person, label in picks.items():
        await slack.click(cull, label, by=person)
    await slack.idle()
    return cull, [file.id for file in original.files]


async def selects(slack):
    return await slack.answered(slack.command("selects"))


async def test_a_tie_is_shown_large_in_place_and_settled_by_a_tap(slack):
    cull, files = await culled(slack, bo="1.2", cy="1.4")
    for message, label in ((cull, "Results"), (await selects(slack), "Settle #1")):
        tie = await slack.tap(message, label)
        assert tie.images == [files[1], files[3]] and "1 of 2 picked" in tie.shown
        assert tie.buttons[:3] == ["Select 1.2", "Select 1.4", "3 more shots"]
    assert "is now DSC04214.JPG" in (await slack.tap(tie, "Select 1.4")).shown
    assert not slack.direct("ana")


async def test_an_owner_reaches_any_shot_and_can_go_back_to_the_votes(slack):
    cull, files = await culled(slack, 13, bo="1.2")
    results = await slack.tap(cull, "Results", by="bo")
    assert results.images == [files[1]]
    assert "Only owners" in (await slack.tap(results, "Change the select", by="bo")).shown

    which = await slack.tap(await selects(slack), "Change a select")
    rest = await slack.tap(await slack.tap(which, "#1 Slip"), "3 more shots")
    assert rest.images == files[10:]
    await slack.tap(rest, "Select 1.13")
    assert "1.13 DSC04223.JPG · an owner's choice" in await slack.say("selects")

    shots = await slack.tap(await slack.tap(cull, "Results"), "Change the select")
    await slack.tap(shots, "Go by the votes")
    assert "1.2 DSC04212.JPG" in await slack.say("selects")


async def test_shots_that_slack_cannot_show_come_as_a_contact_sheet(slack):
    await slack.add("Slip")
    await slack.post("1", files=[Upload(name, b"heic") for name in camera(5, "HEIC")])
    await slack.idle()
    results = await slack.tap(culls(slack)[0], "Results")
    assert slack.direct("ana")[-1].images
    shots = await slack.tap(results, "Choose the select")
    assert "Select 1.5" in shots.buttons and len(shots.links) >= 5


async def test_the_selects_are_shared_with_their_pictures(slack):
    _, files = await culled(slack, bo="1.2")
    await slack.tap(await selects(slack), "Share")
    shared = slack.messages()[-1]
    assert "#1 Slip: 1.2 DSC04212.JPG" in shared.shown and shared.images == [files[1]]
    assert shared.buttons == ["List for the retoucher"]
