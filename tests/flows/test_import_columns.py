"""Changing, from an import's preview, which column is which."""

from bot.sandbox import Upload
from tests.sheets.files import as_csv

SHEET = [
    ["Name", "Code", "Category", "Image", "Shown as", "Tag", "Drop", "Flat lay", "Blank"],
    [
        "tee_1",
        "A1",
        "Tops",
        "https://a.example/1.jpg",
        "Linen tee",
        "T7",
        "May",
        "https://a.example/2.jpg",
        "",
    ],
    ["cap_2", "A2", "Hats", "", "Wool cap", "T8", "June", "", ""],
]


async def preview_of(slack, rows):
    return await slack.answered(slack.mention(by="ana", files=[Upload("range.csv", as_csv(rows))]))


async def columns_for(slack, preview, role):
    roles = await slack.tap(preview, "Change the columns")
    assert roles.buttons == ["Name", "Code", "Category", "Image", "Back to the preview"]
    return await slack.tap(roles, role.capitalize())


async def change(slack, preview, role, choice):
    question = await columns_for(slack, preview, role)
    assert f"Which column holds the {role}?" in question.shown
    return await slack.tap(question, choice)


async def test_each_change_is_previewed_and_all_are_imported(slack):
    preview = await preview_of(slack, SHEET)
    changes = {"name": "Shown as", "code": "Tag", "category": "Drop", "image": "Flat lay"}
    for role, header in changes.items():
        preview = await change(slack, preview, role, header)
        assert f"{role} from “{header}”" in preview.shown
    assert await slack.context.store.channels() == []

    done = await slack.tap(preview, "Import 2 items")
    assert "#1 Linen tee · T7" in await slack.say("list")
    await slack.tap(done, "Open all")
    assert "https://a.example/2.jpg" in str(slack.cards(1)[0].blocks)
    assert "May" in str(await slack.exported())


async def test_any_column_but_the_name_can_be_left_out(slack):
    preview = await preview_of(slack, SHEET)
    for role in ("code", "category", "image"):
        preview = await change(slack, preview, role, f"No {role}")
        assert f"{role} from" not in preview.shown
    question = await columns_for(slack, preview, "name")
    assert question.buttons == [*SHEET[0], "Back to the preview"]

    preview = await slack.tap(question, "Back to the preview")
    assert "tee_1" in preview.shown and "A1" not in preview.shown


async def test_the_last_column_of_a_wide_sheet_can_be_chosen(slack):
    header = ["Name", *(f"Note {n}" for n in range(43)), "Tag"]
    preview = await preview_of(slack, [header, ["Tee", *["x"] * 43, "T7"]])
    question = await change(slack, preview, "code", "More columns")
    question = await slack.tap(question, "More columns")
    assert "More columns" not in question.buttons
    assert "Tee [T7]" in (await slack.tap(question, "Tag")).shown


async def test_a_choice_that_leaves_no_items_can_be_taken_back(slack):
    refusal = await change(slack, await preview_of(slack, SHEET), "name", "Blank")
    assert "The sheet has no items" in refusal.shown
    assert "name from “Name”" in (await slack.tap(refusal, "Reset the columns")).shown


async def test_a_shops_variants_stay_one_item_under_another_code(slack):
    rows = [["Handle", "Title", "Variant SKU"], ["tee", "Tee", "T1"], ["tee", "", "T2"]]
    preview = await change(slack, await preview_of(slack, rows), "code", "Variant SKU")
    assert "Tee [T1]" in preview.shown and "Skipped" not in preview.shown


async def test_a_code_that_was_told_by_its_cells_stays_when_the_name_changes(slack):
    rows = [["Logo name", "Alias", "Key"]]
    rows += [[f"Mark {n}", f"Sign {n}", f"WB0{n}"] for n in range(3)]
    preview = await change(slack, await preview_of(slack, rows), "name", "Alias")
    assert "Sign 0 [WB00]" in preview.shown


async def test_an_answer_about_a_correction_does_not_outlive_its_columns(slack):
    await slack.import_sheet("name\nLinen dress")
    question = await preview_of(slack, [["Name", "Shown as"], ["Linen dres", "Wool cap"]])
    preview = await slack.tap(question, "A correction")
    preview = await change(slack, preview, "name", "Shown as")
    assert "New (1):\n#2 Wool cap" in preview.shown
