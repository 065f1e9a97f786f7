"""The ranking, the picks and the deck."""

import asyncio
import re

from tests.harness import eventually, photo


async def tallied(slack, *tallies):
    cards = await slack.add(*"ABCDEFGHIJ"[: len(tallies)])
    for number, tally in enumerate(tallies, 1):
        if tally:
            await slack.command(f"{number} {tally}", by="ana")
    await slack.idle()
    return cards


async def test_top_ranks_by_the_mean_and_shows_it(slack):
    await tallied(slack, "60/100", "1/1", "18/20", "", "60/100")
    top = await slack.say("top")
    assert re.findall(r"(\d)\. (\(tie\) )?#(\d).*\n.*?mean ([\d.]+)%", top) == [
        ("1", "", "3", "86.4"),
        ("2", "", "2", "66.7"),
        ("3", "(tie) ", "1", "59.8"),
        ("3", "(tie) ", "5", "59.8"),
    ]
    assert "Unrated: #4 D" in top and "chance of being best" in top
    assert "chance of the top 2" in await slack.say("top 2")


async def test_a_long_top_shows_every_pick_with_its_count_above_a_line(slack):
    await slack.import_sheet("Name\n" + "".join(f"Look {n}\n" for n in range(1, 31)))
    for number in range(1, 31):
        await slack.command(f"#{number} {31 - number}/30")
    top = await slack.say("top 25")
    assert "25. #25 Look 25 · 6 of 30 liked it" in top and "30 of 30 liked it · safe" in top
    assert [block["type"] for block in slack.private("ana")[-1].blocks].count("divider") == 1


async def test_top_is_private_until_it_is_shared(slack):
    await tallied(slack, "9/10", "2/10")
    before = len(slack.messages())
    reply = await slack.command("top", by="bo")
    await slack.idle()
    assert len(slack.messages()) == before
    await slack.tap(reply, "Share", by="bo")
    shared = slack.messages()[-1]
    assert "Best first" in shared.shown and shared.blocks[-1]["type"] == "image"


async def test_compare_gives_the_reference_chances_and_losses(slack):
    await tallied(slack, "11/15", "3/5", "2/10", "50/50")
    reply = await slack.say("compare 1 2 3")
    assert "#1 A leads, but it is too close to call" in reply
    for words in (
        "73% chance",
        "27% chance",
        "under 1% chance",
        "3.2 points",
        "16.6 points",
        "48.7 points",
    ):
        assert words in reply
    assert slack.direct("ana")[-1].blocks[-1]["type"] == "image"


async def test_the_board_is_one_pinned_message_that_keeps_itself_current(slack):
    _, second = await tallied(slack, "6/10", "5/10")
    await slack.say("board")
    await slack.say("board")
    (board,) = [message for message in slack.messages() if "Leaderboard" in message.shown]
    assert board.pinned
    await slack.crowd(second, up=6)
    await eventually(lambda: "1. #2 B" in board.shown)
    await slack.say("board off")
    assert board.deleted


async def test_the_board_yields_while_charts_wait_for_edits(slack):
    cards = await tallied(slack, *["5/10"] * 6)
    await slack.say("board")
    board = slack.messages()[-1]
    slack.calls.clear()
    slack.faults.fail("chat.update", 429, retry_after=2)
    for card in cards:
        await slack.react(card)
    await eventually(lambda: board.shown.count("mean 53.8%") == 6)
    assert [
        call.arguments["ts"] for call in slack.called("chat.update") if call.outcome == "ok"
    ].count(board.ts) <= 2


async def test_pick_swap_and_confirm(slack):
    await tallied(slack, "48/50", "14/20", "13/20", "2/40")
    reply = await slack.say("pick 2")
    assert re.search(
        r"Safe \(1\)\n✓ #1.*Too close to call \(2\)\n✓ #2.*– #3.*Out \(1\)\n– #4", reply, re.S
    )
    assert "expected to cost" in reply

    swapped = await slack.command("swap in 3 because the client asked", by="ana")
    assert (
        "✓ #3" in swapped.shown
        and "– #2" in swapped.shown
        and "13 up, 7 down" in await slack.say("3")
    )
    assert "Only owners" in await slack.say("confirm", by="bo")
    await slack.say("2 50/50")
    await slack.tap(swapped, "Confirm the shortlist")
    posted = slack.messages()[-1].shown
    assert re.findall(r"✓ (#\d)", posted) == ["#1", "#3"] and "the client asked" in posted


async def test_only_an_owners_pick_sets_the_target(slack):
    await tallied(slack, "9/10", "5/10", "1/10")
    reply = await slack.command("pick 2", by="bo")
    assert "Picking 2 of 3" in reply.shown and "Confirm the shortlist" not in reply.buttons
    assert "being best" in await slack.say("top")


async def test_repeat_votes_count_less_in_chances_but_not_in_the_belief(slack):
    repeated, separate = await slack.add("Repeated", "Separate")
    await slack.post(by="pat", thread=repeated, files=[photo(f"{n}x.jpg") for n in range(5)])
    await slack.idle()
    for position in range(1, 6):
        await slack.say(f"1.{position} up", by="bo")
    await slack.crowd(separate, up=5)
    assert await slack.belief(repeated) == await slack.belief(separate) == "Beta(6, 1)"
    reply = await slack.say("compare 1 2")
    # Five votes weigh 5 / 2.2, and Beta(6, 1) beats Beta(a, 1) with chance 6 / (6 + a).
    assert "#2 Separate · 65% chance" in reply and "Repeat votes by one person count less" in reply


async def test_the_deck_offers_each_ballot_until_i_am_done(slack):
    first, second, third = await slack.add("A", "B", "C")
    await slack.post(by="pat", thread=third, files=[photo("x.jpg"), photo("y.jpg")])
    await slack.react(first, by="bo")
    await slack.idle()
    assert "2 items that you have not judged" in await slack.say("todo", by="bo")

    deck, offered = await slack.command("next", by="bo"), []
    while "Skip" in deck.buttons:
        offered.append(deck.shown)
        await asyncio.sleep(0.5)  # a quicker tap is a bounce
        deck = await slack.tap(deck, "Skip" if "y.jpg" in deck.shown else "Down", by="bo")
    assert len(offered) == 3 and "You're done" in deck.shown
    assert (await slack.belief(second), await slack.belief(third)) == ("Beta(1, 2)", "Beta(1, 2)")
    assert "#3 C · 1 shot" in await slack.say("todo", by="bo")
    assert "need more shots" in await slack.say("next") and "need more shots" not in offered[0]


async def test_the_deck_spares_me_items_that_are_settled(slack):
    await tallied(slack, "95/100", *["10/100"] * 7)
    await slack.say("pick 1")
    assert "You're done" in await slack.say("next", by="bo")


async def test_neither_a_pick_nor_an_unrated_item_is_out(slack):
    await slack.import_sheet("name\n" + "\n".join(f"Style {n}" for n in range(100)))
    await slack.say("#1 up")
    assert "Too close to call (100)" in await slack.say("pick 2")
