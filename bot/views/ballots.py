"""Cards and shots. They hold no figures, so a vote never causes one to be edited."""

from bot.shoot.commands import Press
from bot.shoot.model import Ballot, Item, Place
from bot.shoot.text import shorten
from bot.views.blocks import Line, View, bold, button, buttons, image, link, note, styled, text


def ballot(place: Place) -> View:
    shoot, item, it = place.shoot, place.item, place.ballot
    view = _shot(item, it) if it.photo else _card(place)
    if item.dropped or it.void:
        return view + note("Void: its votes don't count." if it.void else "Dropped. Its votes are kept.")
    if not shoot.is_blind(it.round):
        return view
    thumbs = buttons(button("👍 Up", Press(it.key, True), shoot), button("👎 Down", Press(it.key, False), shoot))
    return view + thumbs + note("Blind round: vote with the buttons. Nobody is shown how you voted.")


def shot_label(item: Item, shot: Ballot) -> str:
    return f"Shot {item.number}.{shot.position}"


def photo(shot: Ballot) -> View:
    """The photo itself, where Slack can show it. It is referred to, never copied."""
    return image(shot.photo.name, file=shot.photo.file) if shot.photo and shot.photo.inline else []


def photo_link(shot: Ballot) -> Line:
    if not shot.photo:
        return ""
    name = shorten(shot.photo.name, 80)
    return [link(name, shot.photo.link)] if shot.photo.link else [name]


def _card(place: Place) -> View:
    shoot, item, round = place.shoot, place.item, place.ballot.round
    title = styled(f"#{item.number} {item.title}", "strike" if item.dropped else "bold")
    details = (item.code, item.category, shoot.title, shoot.round_name(round) if round > 1 else "")
    return text([title], shoot.question) + note(" · ".join(filter(None, details)))


def _shot(item: Item, shot: Ballot) -> View:
    return text([bold(shot_label(item, shot)), f" · {shorten(item.title, 60)} · ", *photo_link(shot)]) + photo(shot)
