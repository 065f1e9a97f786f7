"""All that the model's test knows of the bot's wording."""

import re

PICKED = r"\A(You picked|Your vote is taken back)"
# What the answer has if, and only if, the bot went along. By the name of the model's method.
ACCEPTED = {
    "vote": r"Counted your",
    "press": r"Counted your",
    "deal": r"Your vote matters most|You're done",
    "press_in_deck": r"\A(?!(?s:.*)not counted)(?s:.*)(Your vote matters most|You're done)",
    "tally": r"Added \d+ up",
    "void_tally": r"Voided \d+ up",
    "rename": r"Now #\d",
    "set_prior": r"The prior of",
    "drop": r"Dropped #\d",
    "restore": r"Restored #\d",
    "open": r"Posting \d|Already open",
    "move": r"with its votes",
    "void": r"is void: |counts again",
    "start_round": r"Round \d",
    "reveal": r"Revealed\.",
    "close": r"\AVoting is closed\.",
    "reopen": r"Voting is open\.",
    "pick": r"Picking \d",
    "swap": r"Picking \d",
    "reset_swaps": r"Picking \d",
    "confirm": r"The shortlist is kept|confirmed already",
    "undo": r"Undid your",
    "choose": PICKED,
    "tap": PICKED,
    "untap": PICKED,
    "start_poll": r"Your poll is going up",
    "close_poll": r"\AVoting is closed\.",
    "reopen_poll": r"The poll is open",
    "add_option": r"Added 1 option",
    "drop_or_restore": r"Dropped #\d|Restored #\d|is void: |counts again",
    "start_runoff": r"Posting a run-off",
    "close_runoff": r"The run-off is closed",
    "close_or_reopen": r"\AVoting is (closed|open)\.",
}
UNDO, NOT, CLOSE_RUNOFF = "Undo", "Not ", "Close the run-off"
UP, DOWN, CONFIRM = "Up", "Down", "Confirm the shortlist"


def is_accepted(action, shown):
    return bool(re.search(ACCEPTED[action], shown))


def _numbers(pattern, shown):
    return [int(number) for number in re.findall(pattern, shown, re.MULTILINE)]


def _pair(found):
    return int(found[1]), int(found[2])


def belief(shown):
    *_, last = re.finditer(r"Beta\((\d+), (\d+)\)", shown)
    return _pair(last)


def counts(shown):
    """The total in an item's figures, or in its row of a list."""
    found = re.search(r"(?m)(?:^|· )(\d+) of (\d+) (?:liked it|picked)", shown)
    up, total = _pair(found) if found else (0, 0)
    return up, total - up


def listed(shown):
    """Each item's name, its counts, and whether it is marked as cut."""
    rows = re.findall(r"(?m)^#(\d+) (\w+)(.*)$", shown)
    return {
        int(number): (name, counts(rest), rest.endswith("· cut")) for number, name, rest in rows
    }


def ranked(shown):
    """The rank, number and mean in percent of each row of `top` or of the board."""
    rows = re.findall(r"(?m)^(\d+)\. (?:\(tie\) )?#(\d+) .*\n.*?mean ([\d.]+)%", shown)
    return [(int(rank), int(number), float(mean)) for rank, number, mean in rows]


def _named_after(label, shown):
    line = re.search(rf"(?m)^{label}: (.*)$", shown)
    return _numbers(r"#(\d+)", line[1]) if line else []


def unrated(shown):
    return _named_after("Unrated", shown)


def cut(shown):
    return _named_after("Cut in an earlier round", shown)


def swapped_in(shown):
    return _numbers(r"^Swapped in: #(\d+)", shown)


def ticked(shown):
    return _numbers(r"✓ #(\d+)", shown)


def tied(shown):
    return _numbers(r"= #(\d+)", shown)


def is_shortlist(shown):
    return bool(re.match(r"The shortlist: ", shown))


def is_shot(shown, file):
    return bool(re.match(rf"Shot \d+\.\d+ .*\b{re.escape(file)}", shown))


def dealt(shown):
    """The item on a deck's card, and the file name if it is a shot. None if the deck is done."""
    item = re.match(r"#(\d+) ", shown)
    file = re.search(r"\w+\.jpg", shown)
    return item and (int(item[1]), file and file[0])


def tallies(shown):
    """The label of each tally, by its item, ups and downs."""
    rows = re.findall(r"(?m)^((\d+)\.\d+) #.* · (\d+) up, (\d+) down · by", shown)
    return {(int(item), int(up), int(down)): label for label, item, up, down in rows}


# Choices


def is_choice(shown):
    return bool(re.match(r"Question\d+\?|Run-off: ", shown))


def is_cull(shown):
    return "Tap your favourites" in shown


def closes(post, choice):
    """Whether a post gives the result of a choice with this title."""
    return post.startswith(f"Closed: {choice.splitlines()[0]}\n")


def result(shown):
    """The sentence in a closed choice's message, or in the post of its result."""
    return re.findall(r"(?m)^.*\.$", shown)[-1]


def bars(shown):
    rows = re.findall(r"(?m)^(?:\d+\.|#\d+) (\w+)\n[█░]+ (\d+)", shown)
    return {name: int(picks) for name, picks in rows}


def turnout(shown):
    return sum(_numbers(r"(\d+) (?:person has|people have) voted", shown))


def places(shown):
    return int(re.match(r"Run-off: pick (\d+)", shown)[1])


def charted(shown):
    """Each option's ups and downs in a poll's chart."""
    rows = re.findall(r"(?m)^(\w+): (\d+) of (\d+) ·", shown)
    return {name: (int(up), int(total) - int(up)) for name, up, total in rows}


def frames(shown):
    """Each shot's ups and downs in the answer to `shots`."""
    rows = re.findall(r"(?m)^Shot (\d+\.\d+) (.*)$", shown)
    return {frame: counts(rest) for frame, rest in rows}


def own_picks(shown):
    """None for an answer that is taken back."""
    if shown.startswith("Your vote is taken back"):
        return None
    names = re.match(r"You picked (.*?)\.(?:\s|$)", shown)[1]
    return () if names == "none of these" else tuple(re.split(r", | and ", names))
