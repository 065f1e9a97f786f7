"""A poll: one message, one tap, and the guarantees of thumbs."""

import asyncio

import pytest

from tests.harness import eventually, rows_of

POLL = "poll Which logo? Fox; Owl; Bear"


async def start(slack, words=POLL, by="ana"):
    await slack.say(words, by=by)
    return slack.messages()[-1]


async def vote(slack, poll, **labels):
    for person, label in labels.items():
        await slack.click(poll, label, by=person)
    await slack.idle()


async def says(message, words):
    await eventually(lambda: words in message.shown)


@pytest.mark.parametrize(
    "words",
    [
        POLL,
        'poll "Which logo?" "Fox" "Owl" "Bear"',
        "poll “Which logo?” “Fox” “Owl” “Bear”",
        "poll Which logo?\n• Fox\n• Owl\n• Bear",
        "POLL Which logo? Fox, Owl or Bear",
    ],
)
async def test_a_poll_is_one_message(slack, words):
    await slack.say(words)
    (poll,) = slack.messages()
    assert poll.shown.startswith("Which logo?") and poll.buttons[:3] == ["Fox", "Owl", "Bear"]


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("poll Which? Fox", "two different options"),
        ("poll Which? Fox; fox", "two different options"),
        ("poll Which? " + "; ".join(f"o{n}" for n in range(21)), "at most 20 options"),
        ("poll Which? Fox; Owl --soonish", "could not read the setting"),
    ],
)
async def test_a_poll_that_cannot_be_says_why(slack, words, why):
    assert why in await slack.say(words) and not slack.messages()


async def test_it_ends_with_a_sentence_and_takes_no_later_pick(slack):
    poll = await start(slack)
    stale = poll.controls[1]
    await vote(slack, poll, a="Fox", b="Fox", c="Fox", d="Fox", e="Owl", f="Owl", g="Owl")
    await says(poll, "Fox leads 4 to 3, and one more vote could tie it.")
    await vote(slack, poll, e="Fox")
    assert "Only owners" in (await slack.tap(poll, "Close the poll", by="a")).shown
    await slack.tap(poll, "Close the poll")
    await says(poll, "Fox won, 5 of 7.")
    await eventually(lambda: "Fox won, 5 of 7." in slack.messages()[-1].shown)
    assert "closed" in (await slack.answered(slack.press(poll, stale, "h"), "h")).shown
    await slack.say("undo")
    await says(poll, "Fox leads 5 to 2.")


async def test_the_chances_are_dirichlets_and_the_thread_has_one_chart(slack):
    poll = await start(slack)
    await vote(slack, poll, a="Fox", b="Fox", c="Fox", d="Fox", e="Owl", f="Bear")
    rows = rows_of((await slack.cli("export", "--channel", poll.channel)).stdout)
    assert [float(row["p_best"]) for row in rows] == pytest.approx(
        [0.8128, 0.0936, 0.0936], abs=1e-6
    )
    assert [(row["up"], row["down"]) for row in rows] == [("4", "2"), ("1", "5"), ("1", "5")]
    await eventually(lambda: any("Fox: 4 of 6 · 81%" in reply.shown for reply in poll.replies))
    await slack.idle()
    (chart,) = poll.replies
    assert len(chart.files) == 1 and "81% chance of being best" in await slack.say("top")


async def test_a_poll_runs_beside_the_shoot_and_other_polls(slack):
    first = await start(slack, by="bo")
    (card,) = await slack.add("Lace")
    second = await start(slack, "poll Lunch? Soup; Salad", by="cy")
    await slack.say("choose 2")
    await slack.answered(slack.mention("choose owl", thread=first))
    await slack.say("1 up")
    await says(first, "Owl leads 1 to 0")
    await says(second, "Salad leads 1 to 0")
    assert await slack.belief(card) == "Beta(2, 1)" and card.shown == "#1 Lace"
    assert [row["name"] for row in await slack.exported()] == ["Lace"]


async def test_several_picks_can_be_changed_taken_back_and_undone(slack):
    poll = await start(slack, POLL + " --pick 2")
    await slack.tap(poll, "Fox")
    await slack.tap(poll, "Owl")
    told = await slack.tap(poll, "Bear")
    assert "You picked Owl and Bear." in told.shown
    assert "You picked Bear." in (await slack.tap(told, "Not Owl")).shown
    assert "You picked Owl and Bear." in await slack.say("undo")
    assert "at most 2" in await slack.say("choose 1 2 3")
    assert "taken back" in await slack.say("choose none")
    await says(poll, "No votes yet")


async def test_a_blind_poll_shows_only_its_turnout_until_its_time_is_up(slack):
    poll = await start(slack, POLL + " --blind --closes in 0.05 minutes")
    await vote(slack, poll, bo="Owl")
    await says(poll, "1 person has voted")
    assert (
        "█" not in poll.shown and not poll.replies and "No votes to show" in await slack.say("top")
    )
    assert "not counted" in (await slack.answered(slack.mention("choose 1"))).shown
    await says(poll, "Owl won, 1 of 1.")
    assert "give itself away" in await slack.say("reopen")
    assert {row["person"] for row in await slack.exported("votes")} == {""}


async def test_the_form_makes_a_poll_that_others_can_add_to(slack):
    await slack.say("poll")
    entries = {"question": "Which logo?", "options": "Fox\nOwl", "anyone_adds": "Anyone"}
    assert not await slack.submit(entries)
    await slack.idle()
    (poll,) = slack.messages()
    await vote(slack, poll, a="Fox", b="Fox", c="Owl")
    await slack.click(poll, "Add an option", by="bo")
    assert not await slack.submit({"options": "Wolf"}, by="bo")
    await eventually(lambda: "Wolf" in poll.buttons)
    await vote(slack, poll, bo="Wolf")
    assert "#1 Fox has the most votes" in await slack.say("top")


async def test_only_its_owner_adds_to_a_poll_by_default(slack):
    await start(slack)
    assert "Only owners" in await slack.say("option Wolf", by="bo")


async def test_undo_takes_a_poll_down_unless_others_have_voted(slack):
    await start(slack)
    await slack.say("undo")
    assert not slack.messages()
    poll = await start(slack)
    await vote(slack, poll, bo="Fox")
    assert "Others have voted" in await slack.say("undo")


async def test_two_hundred_people_at_once_are_counted_exactly(slack):
    poll = await start(slack)
    buttons = poll.controls[:3]
    await asyncio.gather(*(slack.press(poll, buttons[n % 7 % 3], f"p{n}") for n in range(200)))
    await slack.idle()
    await says(poll, "Fox leads 86 to 57.")
    assert all("You picked" in slack.private(f"p{n}")[-1].shown for n in range(200))


async def test_picks_survive_a_backup_and_go_with_an_erased_person(slack, redis_server, tmp_path):
    poll = await start(slack)
    await vote(slack, poll, bo="Owl", cy="Owl", dee="Fox")
    await slack.stop_bots()
    assert (await slack.cli("backup", tmp_path / "b")).returncode == 0
    redis_server.flush()
    assert (await slack.cli("restore", tmp_path / "b")).returncode == 0
    await slack.start_bot()
    await vote(slack, poll, eve="Owl")
    await says(poll, "Owl leads 3 to 1")
    erased = await slack.cli("erase", "--user", slack.person("bo"), "--yes")
    assert erased.returncode == 0, erased.stderr
    await says(poll, "Owl leads 2 to 1")
