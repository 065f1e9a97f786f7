"""The demo opens on a vote that is under way."""

from bot.sandbox.page import opening
from tests.harness import eventually


async def test_it_opens_on_a_poll_and_three_dresses_with_simulated_votes(slack):
    await opening.play(slack)
    (poll,) = [message for message in slack.messages() if "Close the poll" in message.buttons]
    await eventually(lambda: "leads 3 to 2" in poll.shown)
    assert await slack.belief(slack.cards()[0]) == "Beta(6, 2)"
    assert len(poll.images) == 1 and all(card.images for card in slack.cards())
