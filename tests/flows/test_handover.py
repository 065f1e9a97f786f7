"""What a client and a retoucher are sent."""

import io
import random
import re
import zipfile
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from python_calamine import CalamineWorkbook

from bot.sandbox import Upload
from tests.charts.test_contact_sheet import encoded, logo
from tests.flows.test_photos import upload
from tests.harness import free_port, photo, rows_of
from tests.sheets.files import unzipped

SHOT_COLUMNS = "number,name,code,shot,file,round,up,down,mean,cover"


def pages(data):
    """Each page's words."""
    document = pypdfium2.PdfDocument(data)
    return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def photos_by_page(data):
    image = [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
    return [len(list(page.get_objects(image))) for page in pypdfium2.PdfDocument(data)]


def first_sheet(data):
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(
        0, load_merged_cells=False
    )


def thumbnails(data):
    drawing = zipfile.ZipFile(io.BytesIO(data)).read("xl/drawings/drawing1.xml")
    return drawing.count(b"<xdr:pic>")


async def sent(slack, command):
    """What an export says, and its files."""
    earlier = len(slack.direct("ana"))
    await slack.say(command)
    introduction, *uploads = slack.direct("ana")[earlier:]
    return introduction.shown, *(message.files[0].data for message in uploads)


async def confirmed(slack):
    """Four garments with a photo each. Lace and Silk are on the shortlist."""
    await slack.say("start Spring")
    cards = await slack.add("Lace [WB01]", "Silk [WB02]", "Wool [WB03]", "Tweed [WB04]")
    for number, card in enumerate(cards, 1):
        await upload(slack, f"WB0{number}_1.jpg", thread=card)
        await slack.crowd(card, up=5 - number, down=number - 1)
        await slack.say(f"select {number}.1")
    await slack.say("category 1 Bras")
    await slack.say("pick 2")
    await slack.say("confirm")
    return next(message for message in slack.messages() if "The shortlist: " in message.shown)


async def frames(slack):
    """An item in each state that a select can be in."""
    cards = await slack.add("Chosen", "Tied", "Rejected", "Unjudged", "Bare")
    for card, stem in zip(cards[:4], ("a.v2", "b", "c", "d"), strict=True):
        await upload(slack, f"{stem}_1.JPG", f"{stem}_2.JPG", thread=card)
    await slack.crowd(slack.shots(cards[0])[1], up=3)
    for shot in slack.shots(cards[1]):
        await slack.crowd(shot, up=1)
    await slack.crowd(slack.shots(cards[2])[0], up=1, down=2)


async def test_shortlist_shows_the_confirmed_one_to_anyone(slack):
    await slack.add("Cap")
    assert "No shortlist is confirmed yet" in await slack.say("shortlist")
    await confirmed(slack)
    shown = await slack.say("shortlist", by="bo")
    assert "#1 Lace" in shown and "#2 Silk" in shown and "Wool" not in shown


async def test_each_button_on_the_shortlist_sends_an_owner_its_file(slack):
    post = await confirmed(slack)
    assert "Only owners" in (await slack.tap(post, "Selects", by="bo")).shown
    for label in post.buttons:
        await slack.tap(post, label)
    files = {file.name: file.data for message in slack.direct("ana") for file in message.files}
    assert list(files) == [
        "Spring-picks.pdf",
        "Spring-results.xlsx",
        "Spring-selects.txt",
        "Spring-shots.csv",
    ]
    assert files["Spring-selects.txt"] == b"WB01_1\nWB02_1\n"


async def test_the_selects_say_which_item_each_file_is(slack):
    await confirmed(slack)
    words, _ = await sent(slack, "export selects")
    assert "2 files to retouch from the shortlist." in words and "WB01_1, WB02_1" in words
    assert "WB01_1 · WB01 · Lace\nWB02_1 · WB02 · Silk" in words


async def test_a_long_list_of_selects_names_the_items_of_the_first_forty(slack):
    await slack.import_sheet("name,code\n" + "\n".join(f"Look {n},L{n:02}" for n in range(1, 43)))
    await upload(slack, *(f"L{number:02}_a.jpg" for number in range(1, 43)))
    for number in range(1, 43):
        await slack.command(f"select {number}.1", by="ana")
    words, listed = await sent(slack, "export selects")
    assert "42 files to retouch." in words and len(listed.split()) == 42
    assert "Look 40" in words and "Look 41" not in words and "And 2 more" in words


async def test_items_without_one_select_are_named_beside_the_list(slack):
    await frames(slack)
    words, listed = await sent(slack, "export selects")
    printed = await slack.cli("export", "selects", "--channel", slack.channel, SLACK_BOT_TOKEN="")
    assert listed == printed.stdout == b"a.v2_2\n"
    for why in ("tied: #2 Tied", "down: #3 Rejected", "yet: #4 Unjudged", "No shots: #5 Bare"):
        assert why in words and why in printed.stderr
    assert (await slack.exported())[2]["best_shots"] == ""


async def test_with_no_select_there_is_no_file(slack):
    await slack.add("Bare")
    (words,) = await sent(slack, "export selects")
    assert "0 files" in words and "No shots: #1 Bare" in words


async def test_a_search_too_long_for_a_message_comes_as_a_file(slack):
    cards = await slack.add(*(f"Look {number}" for number in range(16)))
    stems = [f"{'x' * 200}{letter}" for letter in "abcdefghijklmnop"]
    for number, (card, stem) in enumerate(zip(cards, stems, strict=True), 1):
        await upload(slack, f"{stem}.jpg", thread=card)
        await slack.say(f"select {number}.1")
    words, listed, search = await sent(slack, "export selects")
    assert "second file" in words
    assert listed.decode().splitlines() == search.decode().split(", ") == stems


async def test_shots_has_a_row_for_each_photo(slack):
    await frames(slack)
    await slack.mention("add =Fox", by="ana", files=[photo("=fox.jpg")])
    await slack.say("void 4.2")
    printed = (await slack.cli("export", "shots", "--channel", slack.channel)).stdout
    header, *rows = printed.decode().splitlines()
    assert header == SHOT_COLUMNS and len(rows) == 8
    assert rows[:2] == [
        "1,Chosen,,1.1,a.v2_1.JPG,1,0,0,0.500000000,",
        "1,Chosen,,1.2,a.v2_2.JPG,1,3,0,0.800000000,yes",
    ]
    assert rows[-1] == "6,'=Fox,,,'=fox.jpg,,,,,yes"
    assert rows_of((await sent(slack, "export shots"))[1]) == rows_of(printed)
    assert first_sheet((await sent(slack, "export shots xlsx"))[1]).name == "Shots"


async def test_the_pdfs_first_page_has_the_picks_and_the_votes_follow(slack):
    await confirmed(slack)
    _, data = await sent(slack, "export pdf")
    first, *later = pages(data)
    assert re.fullmatch(
        r"The shortlist Spring \d+ \w+ \d{4} · 2 picks Lace WB01 · Bras Silk WB02", first
    )
    working = " ".join(later)
    assert working.startswith("2 picks from 4 items Lace WB01 · Bras 4 of 4 liked it")
    assert "Silk WB02 3 of 4 liked it" in working
    assert "Runners-up Wool WB03 2 of 4 liked it Tweed" in working
    assert "with many more votes" in later[-1] and "#" not in working
    assert photos_by_page(data)[0] == 2 and sum(photos_by_page(data)) == 6


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
async def test_the_pdf_is_dated_where_it_was_asked_for(slack, zone):
    slack.person("ana", tz=zone)
    await slack.add("Lace")
    await slack.say("1 up")
    before = datetime.now(ZoneInfo(zone))
    first = pages((await sent(slack, "export pdf"))[1])[0]
    days = (before, datetime.now(ZoneInfo(zone)))
    assert any(f" {day.day} {day:%B %Y}" in first for day in days)


@pytest.mark.parametrize("picks, page_count", [(8, 2), (30, 4)])
async def test_picks_without_photos_are_lines_and_all_on_the_first_page(slack, picks, page_count):
    rows = [f"Look {number},NW-{number},Tops" for number in range(1, 36)]
    await slack.import_sheet("name,code,category\n" + "\n".join(rows))
    for number in range(1, picks + 4):
        await slack.command(f"{number} {40 - number}/40", by="ana")
    await slack.say(f"pick {picks}")
    found = pages((await sent(slack, "export pdf"))[1])
    assert found[0].endswith(f"Look {picks} NW-{picks} · Tops") and len(found) == page_count


async def test_the_longest_words_stay_on_the_page_under_a_tall_photo(slack):
    tall = Upload("tall.jpg", encoded(Image.new("RGB", (400, 800))))
    await slack.mention(f"add {'W' * 200}", by="ana", files=[tall])
    for command in (f"code 1 {'W' * 199}1", f"category 1 {'W' * 200}", "1 up"):
        await slack.say(command)
    page = pypdfium2.PdfDocument((await sent(slack, "export pdf"))[1])[1]
    above_foot = page.get_textpage().get_text_bounded(bottom=30)
    assert "1 of 1 liked it" in above_foot


async def test_the_pdf_keeps_to_the_confirmed_list_and_gives_reasons_only_if_asked(slack):
    await confirmed(slack)
    await slack.say("swap in 3 for 2 because the buyer insists")
    assert pages((await sent(slack, "export pdf"))[1])[0].endswith("Silk WB02")
    await slack.say("confirm")
    plain = " ".join(pages((await sent(slack, "export pdf"))[1]))
    assert not any(word in plain for word in ("buyer", "Swapped", "voter", "Beta", "mean"))
    _, asked = await sent(slack, "export pdf with reasons")
    first, *later = pages(asked)
    assert "Swapped in: the buyer insists" in " ".join(later) and "buyer" not in first


async def test_no_export_settles_a_tie(slack):
    await slack.add("Lace", "Silk", "Wool", "Tweed")
    for command in ("1 9/10", "2 6/10", "3 6/10", "4 1/10", "pick 2"):
        await slack.say(command)
    first, working = pages((await sent(slack, "export pdf"))[1])
    assert first.endswith("Not confirmed yet. Lace Tied for the last place Silk Wool")
    assert "Lace 9 of 10 votes in favour Tied for the last place Silk" in working
    assert "Runners-up Tweed" in working
    header, *rows = first_sheet((await sent(slack, "export"))[1]).to_python()
    assert header == ["Number", "Name", "Votes", "Status"]
    assert [row[3] for row in rows[:3]] == ["Picked so far", *["Tied for the last place"] * 2]


async def test_runners_up_that_are_level_are_all_shown(slack):
    await slack.add(*"ABCDEFGH")
    for number, up in enumerate((9, 7, 6, 5, 4, 4, 4, 1), 1):
        await slack.say(f"{number} {up}/10")
    words = " ".join(pages((await sent(slack, "export pdf"))[1]))
    assert "G 4 of 10" in words and "H 1 of 10" not in words


async def test_a_blind_round_stays_hidden_until_the_reveal(slack):
    (card,) = await slack.add("Lace")
    await slack.say("round blind")
    await upload(slack, "a.jpg", "b.jpg", thread=card)
    await slack.say("1.2 up", by="bo")
    await slack.say("pick 1")
    await slack.say("confirm")
    title, lace, *_ = pages((await sent(slack, "export pdf"))[1])
    assert "still hidden" in title and "No votes" in lace
    assert "Not judged yet" in (await sent(slack, "export selects"))[0]
    assert {row["up"] for row in await slack.exported("shots")} == {"0"}
    await slack.say("reveal")
    assert (await sent(slack, "export selects"))[1] == b"b\n"


async def test_without_votes_or_a_shortlist_there_is_no_pdf(slack):
    await slack.add("Lace", "Silk")
    (words,) = await sent(slack, "export pdf")
    assert "There are no picks yet" in words


async def test_a_polls_pdf_is_one_page_that_says_how_it_stands(slack):
    await slack.say("poll Which logo? Fox; Owl; Bear; Elk; Hare; Wolf")
    assert "The poll has no result" in (await sent(slack, "export pdf"))[0]
    await slack.say("choose 2")
    (page,) = pages((await sent(slack, "export pdf"))[1])
    assert page.startswith("The poll so far Which logo?")
    assert "Voting is still open. In the lead Owl 1 of 1 chose it" in page
    await slack.say("close")
    (page,) = pages((await sent(slack, "export pdf"))[1])
    assert "Winner Owl 1 of 1 chose it The other options Fox" in page and "Wolf 0 of 1" in page
    assert not any(word in page for word in ("pick", "confirm", "item", "open"))
    sheet = first_sheet((await sent(slack, "export"))[1]).to_python()
    assert sheet[1] == ["#2", "Owl", "1 of 1 chose it", "Winner"] and "confirm" not in str(sheet)


async def test_a_tied_poll_has_no_winner_and_a_blind_one_no_pdf_until_it_closes(slack):
    await slack.say("poll Which logo? Fox; Owl; Bear --blind")
    await slack.say("choose 1")
    await slack.say("choose 2", by="bo")
    assert "still hidden" in (await sent(slack, "export pdf"))[0]
    await slack.say("close")
    (page,) = pages((await sent(slack, "export pdf"))[1])
    assert "Tied for the top place Fox 1 of 2 chose it Owl" in page and "Winner" not in page


async def test_a_white_wordmark_has_a_low_dark_tile_in_the_pdf_and_the_workbook(slack):
    wordmark = Upload("wordmark.png", encoded(logo("white"), "PNG"))
    await slack.mention("add Wordmark", by="ana", files=[wordmark])
    await slack.say("1 up")
    page = pypdfium2.PdfDocument((await sent(slack, "export pdf"))[1])[1]
    is_dark = np.asarray(page.render().to_pil().convert("L")) < 40
    height, width = np.sum(is_dark.mean(axis=1) > 0.8), is_dark.sum(axis=1).max()
    assert 0.1 * width < height < 0.3 * width
    workbook = unzipped((await sent(slack, "export"))[1])
    thumbnail = Image.open(io.BytesIO(workbook["xl/media/image1.jpeg"])).convert("L")
    assert thumbnail.getpixel((2, 2)) < 40 and thumbnail.width > 3 * thumbnail.height
    assert b'ht="33"' in workbook["xl/worksheets/sheet1.xml"]


async def test_names_in_any_script_have_glyphs_and_markup_stays_text(slack):
    names = ["Żakiet Платье", "絹のドレス 丝绸 한복", "שמלה", "فستان", "साड़ी", "ผ้าไหม"]
    markup = '#read("x") *b* $x$ -- <l> @r'
    await slack.import_sheet("name\n" + "\n".join([*names, markup]))
    await slack.say("pick 7")
    await slack.say("confirm")
    _, data = await sent(slack, "export pdf")
    words = " ".join(pages(data))
    assert markup in words and names[0] in words and names[1] in words
    for font in ("CJK", "Hebrew", "Arabic", "Devanagari", "Thai"):
        assert f"NotoSans{font}".encode() in data


async def test_grainy_photos_keep_forty_picks_under_ten_megabytes(slack):
    (card,) = await slack.add("Tweed")
    grain = io.BytesIO()
    pixels = random.Random(1).randbytes(720 * 720 * 3)
    Image.frombytes("RGB", (720, 720), pixels).save(grain, "JPEG", quality=95)
    await slack.post(by="pat", thread=card, files=[Upload("grain.jpg", grain.getvalue())])
    await slack.say("1 up")
    _, data = await sent(slack, "export pdf")
    assert sum(photos_by_page(data)) == 2 and len(data) < 10_000_000 / 40


async def test_the_workbook_opens_on_the_shortlist_and_still_imports(slack):
    await confirmed(slack)
    _, data = await sent(slack, "export")
    sheet = first_sheet(data)
    header, lace, silk, *_ = sheet.to_python()
    assert sheet.name == "Shortlist"
    assert dict(zip(header, lace, strict=True)) == {
        "Photo": "",
        "Number": "#1",
        "Name": "Lace",
        "Code": "WB01",
        "Category": "Bras",
        "Votes": "4 of 4 liked it",
        "Status": "Shortlisted",
        "File to retouch": "WB01_1.jpg",
    }
    assert silk[2] == "Silk" and thumbnails(data) == 2
    preview = await slack.answered(slack.mention(by="ana", files=[Upload("again.xlsx", data)]))
    assert "Already here and unchanged: 4" in preview.shown and "Skipped" not in preview.shown


async def test_an_image_outside_slack_is_left_out_and_that_is_said(slack):
    await slack.import_sheet("name,image\nLace,https://shop.example/lace.jpg")
    await slack.say("1 up")
    words, data = await sent(slack, "export pdf")
    assert "not in Slack: #1" in words and not any(photos_by_page(data))


@pytest.mark.parametrize("without", ["", "a token", "Slack"])
async def test_the_command_line_shows_names_where_it_cant_fetch_photos(slack, without):
    await confirmed(slack)
    environment = {
        "a token": {"SLACK_BOT_TOKEN": ""},
        "Slack": {"SLACK_API_URL": f"http://127.0.0.1:{free_port()}/api"},
    }.get(without, {})
    result = await slack.cli("export", "--channel", slack.channel, "--format", "pdf", **environment)
    assert sum(photos_by_page(result.stdout)) == (0 if without else 6)
    assert "Lace WB01" in pages(result.stdout)[0]
    assert ("No photos were fetched" in result.stderr) == bool(without)
    assert ("could not be fetched: #1, #2, #3, #4" in result.stderr) == bool(without)


@pytest.mark.parametrize(
    "arguments", ["selects --format json", "shots --format pdf", "--with-reasons"]
)
async def test_the_command_line_refuses_options_that_do_not_go_together(slack, arguments):
    result = await slack.cli("export", "--channel", slack.channel, *arguments.split())
    assert result.returncode == 2 and not result.stdout
