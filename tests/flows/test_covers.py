"""Photos become items, and every item has a cover."""

import io

import pytest
from PIL import Image

from tests.flows.test_photos import upload
from tests.harness import eventually, photo

LOGOS = ("fox_mark@2x.png", "wordmark-v2.png", "image.png")


def file_of(image):
    return image.get("slack_file", {}).get("id") or image.get("image_url")


def photos_in(message):
    images = [block.get("accessory", block) for block in message.blocks]
    return [file_of(image) for image in images if image["type"] == "image"]


async def mention(slack, text, *names, by="ana"):
    await slack.mention(text, by=by, files=[photo(name) for name in names])
    await slack.idle()
    (posted,) = [message for message in slack.messages() if message.files][-1:]
    return {file.name: file.id for file in posted.files}


def titles(slack):
    return [card.shown.splitlines()[0] for card in slack.cards()]


async def test_typed_names_go_to_the_files_that_have_them_or_else_in_order(slack):
    files = await mention(slack, "add Wordmark; Monogram; Fox", *LOGOS)
    assert titles(slack) == ["#1 Wordmark", "#2 Monogram", "#3 Fox"]
    expected = [[files[name]] for name in ("wordmark-v2.png", "image.png", "fox_mark@2x.png")]
    assert [photos_in(card) for card in slack.cards()] == expected
    await slack.say("sync")
    assert not any(map(slack.shots, slack.cards())) and "no shots" in await slack.say("shots 3")


async def test_without_names_the_tidied_file_names_serve(slack):
    slack.faults.repeat = 1
    await mention(slack, "add", *LOGOS, "image.png")
    assert titles(slack) == ["#1 Fox mark", "#2 Wordmark v2", "#3 Image", "#4 Image 2"]


async def test_the_add_form_takes_files(slack):
    await slack.say("add")
    assert not await slack.submit({"names": "Fox", "photos": [photo("a.png"), photo("owl.png")]})
    await slack.idle()
    assert titles(slack) == ["#1 Fox", "#2 Owl"] and all(map(photos_in, slack.cards()))


async def test_any_other_mention_with_photos_gets_an_offer(slack):
    await mention(slack, "which logo should we go with?", *LOGOS)
    (offer,) = slack.private("ana")
    await slack.tap(offer, "Start a poll")
    poll = slack.messages()[-1]
    assert poll.shown.startswith("which logo should we go with?") and len(photos_in(poll)) == 1


async def test_the_shortcut_offers_an_item_for_each_photo(slack):
    album = await upload(slack, *LOGOS, caption="three ideas")
    offer = await slack.answered(slack.shortcut(album))
    await slack.tap(offer, "An item for each")
    assert len(slack.cards()) == 3


async def test_the_cover_shows_wherever_the_item_does(slack):
    files = await mention(slack, "add", *LOGOS)
    await slack.crowd(slack.cards()[0], up=3)
    fox = files[LOGOS[0]]
    for command in ("top", "pick 1", "compare 1 2", "summary", "1"):
        await slack.say(command)
        assert fox in photos_in(slack.private("ana")[-1]), command
    await slack.say("next")
    assert photos_in(slack.private("ana")[-1])
    for command in ("board", "confirm"):
        await slack.say(command)
        assert fox in photos_in(slack.messages()[-1]), command
    (sheet,) = slack.messages()[-1].replies
    (file,) = photos_in(sheet)
    assert Image.open(io.BytesIO(slack.workspace.files[file].data)).format == "JPEG"


async def test_if_slack_refuses_a_photo_the_words_go_without_it(slack):
    slack.expects_trouble = slack.faults.refuse_photos = True
    await mention(slack, "add", *LOGOS)
    await eventually(lambda: len(slack.cards()) == 3)
    await slack.crowd(slack.cards()[0], up=1)
    assert "#1 Fox mark" in await slack.say("top")
    assert not photos_in(slack.private("ana")[-1]) and not photos_in(slack.cards()[0])


async def test_the_cover_follows_the_best_shot_until_someone_names_one(slack):
    (card,) = await slack.add("Lace")
    first, second = (await upload(slack, "a.jpg", "b.jpg", thread=card)).files
    await eventually(lambda: photos_in(card) == [first.id])
    await slack.react(slack.shots(card)[1])
    await eventually(lambda: photos_in(card) == [second.id])
    assert "Only owners" in await slack.say("cover 1.1", by="bo")
    await slack.say("cover 1.1")
    await eventually(lambda: photos_in(card) == [first.id])
    await slack.say("undo")
    await eventually(lambda: photos_in(card) == [second.id])


async def test_a_sheet_gives_covers_and_aliases_and_its_handles_are_hidden(slack):
    url = f"{slack.workspace.url.rstrip('/')}/lace.jpg"
    slack.expects_trouble = True  # nothing is served there
    await slack.import_sheet(
        "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Barcode,Image Src\n"
        f"lace-bra,Lace Bra,Size,32B,UB09-32B,5012345678900,{url}\n"
        "lace-bra,,,34C,UB09-34C,,\n"
    )
    await upload(slack, "SS27_ub09-34c_0042.jpg")
    (card,) = slack.cards()
    assert "lace-bra" not in card.shown + await slack.say("list")
    assert "#1 Lace Bra" in await slack.say("5012345678900")
    assert not slack.called("download")[1:]


async def test_on_set_sends_camera_names_to_the_item_until_it_is_off(slack):
    _, robe = await slack.add("Slip [UB09]", "Robe")
    await slack.say("on set 2", by="pat")
    assert "On set: #2 Robe" in slack.messages()[-1].shown
    await upload(slack, "DSC01001.jpg", "DSC01002.jpg")
    assert len(slack.shots(robe)) == 2
    conflict = await slack.answered(upload(slack, "UB09_0001.jpg"), "pat")
    assert conflict.buttons[:2] == ["#2 Robe", "#1 Slip"]
    await slack.say("on set off")
    assert "Which item" in (await slack.answered(upload(slack, "DSC01003.jpg"), "pat")).shown


@pytest.mark.parametrize(("name", "caption"), [("UB09_0001.jpg", ""), ("a.jpg", "Slip")])
async def test_a_photo_in_the_wrong_thread_is_asked_about(slack, name, caption):
    robe, _ = await slack.add("Robe", "Slip [UB09]")
    original = await upload(slack, name, caption=caption, thread=robe)
    assert not original.reactions and "Which item" in slack.private("pat")[-1].shown


async def test_the_same_file_name_again_offers_to_replace(slack):
    (card,) = await slack.add("Lace")
    await slack.react(await upload(slack, "front.jpg", thread=card))
    await upload(slack, "Front.JPG", thread=card)
    assert "1.1, 1.2" in await slack.say("front.jpg")
    await slack.tap(slack.private("pat")[-1], "Replace", by="pat")
    assert "Shot 1.2" in await slack.say("front.jpg")
    assert await slack.belief(card) == "Beta(1, 1)"
    await slack.say("undo", by="pat")
    assert await slack.belief(card) == "Beta(2, 1)"
