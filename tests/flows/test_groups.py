"""Groups, rounds and categories side by side, and picks under a rule."""

import re

import pytest

from tests.flows.test_polls import vote
from tests.flows.test_ties import shortlists
from tests.flows.test_winners import tallied, ticked

CLIENT = [f"c{n}" for n in range(5)]
CREW = [f"w{n}" for n in range(10)]


async def group(slack, name, people):
    for person in people:
        slack.person(person)
    return await slack.say(f"group {name} " + " ".join(f"@{person}" for person in people))


async def thumbs(slack, item, people, ups):
    for index, person in enumerate(people):
        await slack.command(f"{item} {'up' if index < ups else 'down'}", by=person)


async def disputed(slack):
    await slack.add("Agreed", "Disputed")
    await group(slack, "client", CLIENT[:4])
    await thumbs(slack, 1, CLIENT[:4], 3)
    await thumbs(slack, 1, CREW, 6)
    await thumbs(slack, 2, CLIENT[:4], 1)
    await thumbs(slack, 2, CREW, 9)


async def test_top_by_group_leads_with_where_they_disagree(slack):
    await disputed(slack)
    lines = (await slack.say("top by group")).splitlines()
    assert lines[1:4] == [
        "They disagree beyond chance",
        "#2 Disputed",
        "Client 1 of 4, crew 9 of 10",
    ]
    assert "Client 3 of 4, crew 6 of 10" in lines


async def test_an_owner_picks_by_one_group_and_every_view_follows(slack):
    await disputed(slack)
    assert ticked(await slack.say("pick 1")) == ["2"]
    assert ticked(await slack.say("pick 1 by client", by="bo")) == ["1"]
    assert "1. #2 Disputed" in await slack.say("top")
    await slack.say("pick 1 by the Client")
    top = await slack.say("top")
    assert "1. #1 Agreed" in top and "Only the votes of “client”" in top
    first, second = await slack.exported()
    assert float(first["p_best"]) > float(second["p_best"]) and second["up"] == "10"
    await slack.say("undo")
    await slack.say("undo")
    assert ticked(await slack.say("pick")) == ["2"]


async def test_the_form_makes_a_group_and_only_owners_change_one(slack):
    await slack.add("A")
    await slack.say("group Client")
    assert not await slack.submit({"people": "bo, cy"})
    assert "Only owners" in await slack.say("group crew @bo", by="bo")
    listed = await slack.say("group crew @bo")
    assert "Client: @cy" in listed and "@bo" not in listed


@pytest.mark.parametrize(("clients", "is_split"), [(4, False), (5, True)])
async def test_a_blind_round_is_split_once_and_only_for_five_or_more(slack, clients, is_split):
    await slack.say("round blind")
    await slack.add("A")
    await group(slack, "client", CLIENT[:clients])
    await thumbs(slack, 1, CLIENT[:clients], 1)
    await thumbs(slack, 1, CREW, 9)
    assert " of " not in (await slack.say("top by group")).splitlines()[1]
    await slack.say("reveal")
    assert ("crew 9 of 10" in await slack.say("top by group")) == is_split
    await group(slack, "client", CREW[:1])
    assert not re.search(r"\d of \d", await slack.say("top by group"))
    await slack.say("pick 1 by client")
    assert "No votes to show" in await slack.say("top")


async def test_an_item_that_is_ruled_out_is_never_picked_and_why_says_so(slack):
    await tallied(slack, "9/10", "5/10")
    await slack.say("rule out 1 because the fabric is late")
    assert ticked(await slack.say("pick 1")) == ["2"]
    assert "the fabric is late" in await slack.say("why 1")


async def test_top_by_round_shows_what_moved(slack):
    await tallied(slack, "9/10", "9/10")
    await slack.say("round tungsten")
    await slack.say("1 9/10")
    await slack.say("2 1/10")
    lines = (await slack.say("top by round")).splitlines()
    assert lines[1:3] == ["Moved beyond chance", "#2 B"]
    assert lines[3].startswith("round 1 9 of 10 → tungsten 1 of 10")


async def categorised(slack):
    """A, B and C are the best, and all bras."""
    await tallied(slack, "19/20", "17/20", "15/20", "10/20", "8/20", "2/20")
    await slack.say("category 1 2 3 Bras")
    await slack.say("category 4, 5 to Robes")
    await slack.say("category F Slips")


async def test_categories_are_ranked_and_picked_from(slack):
    await categorised(slack)
    assert "Robes · 2 items\n#4 D · 10 of 20" in await slack.say("top by category")
    bras = await slack.say("top bra")
    assert "#3 C" in bras and "#4 D" not in bras
    assert sorted(ticked(await slack.say("pick 1 per category"))) == ["1", "4", "6"]
    await slack.say("drop 6")
    assert "Picking 2 of 5" in await slack.say("pick")
    chances = [float(row["p_top"]) for row in await slack.exported()]
    assert (sum(chances[:3]), sum(chances[3:])) == pytest.approx((1, 1), abs=0.01)


async def test_a_cap_holds_through_swaps_drops_and_a_runoff(slack):
    await categorised(slack)

    async def picks():
        return sorted(ticked(await slack.say("pick")))

    await slack.say("pick 3, at most 2 per category")
    assert await picks() == ["1", "2", "4"]
    assert "more than 2 of one category" in await slack.say("swap in 3 for 4 because I said")
    await slack.say("swap in 3 because I said")
    assert await picks() == ["1", "3", "4"]
    await slack.say("swap reset")
    await slack.say("drop 4")
    assert await picks() == ["1", "2", "5"]
    await slack.say("runoff")
    await vote(slack, slack.messages()[-1], bo="C")
    await slack.say("close")
    await slack.say("3 20/20")
    assert len({"1", "2", "3"}.intersection(await picks())) == 2 and not shortlists(slack)


async def client_against_the_robe(slack, crew_ups):
    """The whole crew likes the first item."""
    await slack.add("Slip", "Robe", "Bra")
    await group(slack, "client", CLIENT[:1])
    for item, ups in enumerate(crew_ups, 1):
        await thumbs(slack, item, CREW[: crew_ups[0]], ups)
        await thumbs(slack, item, CLIENT[:1], 0 if item == 2 else 1)


async def test_a_lone_clients_no_shows_beside_the_picks_and_an_owner_swaps_by_taps(slack):
    await client_against_the_robe(slack, crew_ups=(4, 4, 1))
    by_group = await slack.say("top by group")
    assert "on too few votes to be sure\n#2 Robe\nClient 0 of 1, crew 4 of 4" in by_group

    answer = await slack.command("pick 2", by="ana")
    assert "The client group voted against: #2 Robe\n" in answer.shown
    for label in ("Swap one", "#2 Robe", "#3 Bra"):
        answer = await slack.tap(answer, label)
    assert set(ticked(answer.shown)) == {"1", "3"} and "voted against" not in answer.shown


async def test_an_owner_is_asked_how_many_until_they_say(slack):
    await slack.add(*(f"Style {letter}" for letter in "ABCDEFGHIJ"))
    answer = await slack.command("pick", by="ana")
    assert "How many do you need?" in answer.shown
    answer = await slack.tap(answer, "Pick 8")
    assert "Picking 8 of 10" in answer.shown and "How many" not in answer.shown


async def test_a_tie_says_which_of_its_items_the_client_turned_down(slack):
    await client_against_the_robe(slack, crew_ups=(2, 2, 1))
    assert "voted against: #2 Robe\n" in await slack.say("pick 2")
    tie = await slack.command("confirm", by="ana")
    assert "voted against: #2 Robe\n" in tie.shown
    await slack.tap(tie, "Take #3")
    (post,) = shortlists(slack)
    assert ticked(post.shown) == ["1", "3"] and "Swapped" not in post.shown


async def test_naming_the_client_in_a_sentence_offers_the_form_and_shows_no_id(slack):
    await slack.add("Slip")
    slack.person("fay")
    offer = await slack.command("@fay is the client", by="ana")
    assert "You typed: @someone is the client" in offer.shown
    await slack.click(offer, "group client", by="ana")
    await slack.submit({"people": "fay"}, by="ana")
    assert "client: @fay" in await slack.say("group")
