"""An upload that names no item: the offer, and the forms that make shots of it."""

import pytest

from bot.sandbox import Upload
from tests.flows.test_photos import upload
from tests.harness import photo

SEVERAL = "Shots of several items"


def camera(count, kind="JPG"):
    return [f"DSC0{4211 + index}.{kind}" for index in range(count)]


async def offered(slack, caption, names, by="ana"):
    return await slack.answered(slack.mention(caption, by=by, files=[*map(photo, names)]), by)


async def submit(slack, entries, by="ana"):
    form = await slack.submit(entries, by=by)
    await slack.idle()
    return form


async def split(slack, names, starts):
    await slack.click(await offered(slack, "today's frames", names), SEVERAL)
    return await submit(slack, {f"item_{index}": name for index, name in starts.items()})


def culls(slack):
    return [message for message in slack.messages() if "None of these" in message.buttons]


async def filed(slack):
    """Each item's file names, in the order of its shots."""
    by_item = {}
    for row in sorted(
        await slack.exported("shots"), key=lambda row: (len(row["shot"]), row["shot"])
    ):
        by_item.setdefault(row["name"], []).append(row["file"])
    return by_item


@pytest.mark.parametrize(
    ("caption", "names", "likely", "has_poll"),
    [
        ("frames from today, 4 garments. need one select each", camera(22), SEVERAL, False),
        ("pick the best of the slip", camera(6), "Shots of one item", True),
        ("Slip dress", camera(5), "Shots of Slip dress", True),
        ("which one?", camera(3), "Start a poll", True),
        ("New logos", ["fox_2027.png", "owl_2027.png"], "Start a poll", True),
        (
            "",
            [f"logo {letter}.png" for letter in "abcdefghijklmnopqrstu"],
            "An item for each",
            False,
        ),
    ],
)
async def test_the_offer_highlights_the_likely_choice(slack, caption, names, likely, has_poll):
    offer = await offered(slack, caption, names)
    assert [each["label"] for each in offer.controls if each.get("style")] == [likely]
    assert ("Start a poll" in offer.buttons) == has_poll


async def test_an_offer_that_was_turned_down_can_be_brought_back(slack):
    offer = await offered(slack, "", camera(5))
    choices = offer.buttons
    assert "added nothing" in (await slack.tap(offer, "Nothing")).shown
    assert (await slack.tap(offer, "Show the choices again")).buttons == choices


async def test_a_mention_with_more_than_fifty_photos_is_refused(slack):
    assert "at most 50 photos" in (await offered(slack, "", camera(51))).shown


async def test_fifty_frames_are_split_in_file_name_order_and_each_item_gets_a_cull(slack):
    await slack.add("Robe [WB01]")
    names = [f"take{number}.jpg" for number in range(1, 51)]
    offer = await offered(slack, "", names[::-1])
    await slack.click(offer, SEVERAL)
    assert len(slack.modal().images) == 50
    starts = {"item_0": "Look 1", "item_9": "Look 2", "item_20": "wb01", "item_48": "look 1"}
    assert not await submit(slack, starts)
    assert offer.deleted and len(culls(slack)) == 3
    assert await filed(slack) == {
        "Look 1": names[:9] + names[48:],
        "Look 2": names[9:20],
        "Robe": names[20:48],
    }


async def test_frames_that_slack_cannot_show_are_links_in_the_form(slack):
    files = [Upload(name, b"heic") for name in camera(6, "HEIC")]
    await slack.click(await slack.answered(slack.mention(files=files)), SEVERAL)
    assert not slack.modal().images and len(slack.modal().links) == 6
    await submit(slack, {"item_0": "Slip", "item_3": "Robe"})
    assert len(culls(slack)) == 2


async def test_if_slack_refuses_the_pictures_the_form_opens_without_them(slack):
    offer = await offered(slack, "", camera(6))
    slack.faults.refuse_photos = True
    await slack.click(offer, SEVERAL)
    assert not slack.modal().images and len(slack.modal().links) == 6


@pytest.mark.parametrize(
    ("starts", "field", "error"),
    [
        ({0: " ", 3: "Coat"}, "item_0", "Type the item's name"),
        ({0: "Coat", 3: '" "'}, "item_3", "Type the item's name"),
        ({0: "Coat", 3: "x" * 201}, "item_3", "the limit is 200"),
        ({0: "Coat", 3: "7"}, "item_3", "No item is called “7”"),
        ({0: "Coat", 4: "Linen skirt"}, "item_4", "put it in quotes"),
    ],
)
async def test_a_bad_name_is_refused_under_its_field_and_nothing_is_added(
    slack, starts, field, error
):
    await slack.add("Linen shirt")
    form = await split(slack, camera(6), starts)
    assert error in form.errors[field]
    assert "Coat" not in await slack.say("list") and not culls(slack)


async def test_a_split_is_undone_and_can_be_made_again(slack):
    names = camera(8)
    await split(slack, names, {0: "Slik slip", 3: "Robe"})
    (answer,) = slack.private("ana")
    question = await slack.tap(answer, "Undo")
    assert "Undid your adding 8 shots" in question.shown and not culls(slack)
    assert "Robe" not in await slack.say("list")

    await slack.click(question, "Several items")
    assert not await submit(slack, {"item_0": "Silk slip", "item_4": "Robe"})
    assert await filed(slack) == {"Silk slip": names[:4], "Robe": names[4:]}
    assert len(culls(slack)) == 2


async def test_a_split_is_not_undone_under_someones_picks(slack):
    await split(slack, camera(8), {0: "Slip", 3: "Robe"})
    await slack.click(culls(slack)[0], culls(slack)[0].buttons[0], by="bo")
    assert "have been judged since" in await slack.say("undo")
    assert len(culls(slack)) == 2


async def test_undo_moves_back_a_shot_that_an_answer_moved(slack):
    first, second = await slack.add("A [WB01]", "B [WB02]")
    original = await upload(slack, "WB01_1.jpg", "WB01_2.jpg")
    question = await slack.answered(slack.edit(original, "#2"), "pat")
    await slack.tap(question, "#2 B", by="pat")
    assert (len(slack.shots(first)), len(slack.shots(second))) == (0, 2)
    await slack.say("undo", by="pat")
    assert (len(slack.shots(first)), len(slack.shots(second))) == (2, 0)


async def test_a_caption_that_is_a_name_is_one_tap(slack):
    await slack.tap(await offered(slack, "Look 1", camera(5)), "Shots of Look 1")
    await upload(slack, *camera(6), caption="Look 22")
    (question,) = slack.private("pat")
    assert "Several items…" in question.buttons
    answer = await slack.tap(question, "Shots of Look 22", by="pat")
    assert "6 shots added to #2 Look 22" in answer.shown and answer.buttons == ["Undo"]


async def test_the_form_for_one_item_is_filled_in_and_its_question_goes_once_answered(slack):
    offer = await offered(slack, "Slip dress", ["front.jpg", "back.jpg"])
    await slack.click(offer, "Shots of one item")
    for blank in ("  ", '""'):
        assert "Type the item's name" in (await submit(slack, {"item": blank})).errors["item"]
    assert not offer.deleted
    await submit(slack, {})
    assert offer.deleted and "2 shots added to #1 Slip dress" in slack.private("ana")[-1].shown
