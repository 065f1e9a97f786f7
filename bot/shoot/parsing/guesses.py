"""The commands that a sentence may mean, going by its words. These are only ever offered."""

import re
from dataclasses import dataclass

from bot.shoot import limits
from bot.shoot.model import Shoot
from bot.shoot.parsing.gist import Gist, gist

_LONGEST_SENTENCE = 300
_TELLING, _HINTING = 3, 1  # what a word of each kind scores
_MOST_ITEMS = 10

_GOOD = (
    r"up|upvot\w+|yes|yeah|yep|👍|\+1|lov\w+|liked?|adore|obsessed|approve\w*|good|great|gorgeous"
    r"|beautiful|stunning|amazing|nice|perfect|fan|favou?rite|keeper|winner|works|into"
    r"|(?:gets|has) my vote|positive|luv|cute|fire|thumbsup"
)
_BAD = (
    r"down|downvot\w+|no|nope|nah|👎|-1|hate|dislike|not|(?:do|does|is|ca)n'?t|pass|meh|ugly|bad"
    r"|awful|cheap|boring|reject|against|too|negative|thumbsdown"
)
_TAKING_AWAY = (
    r"remove|delete|clear|cancel|withdraw|retract|undo|scrap|scratch|forget|ignore|wipe|take"
    r"|retire|drop|pull"
)
_STOPPING = r"stop|no more|off|cancel|disable|kill|mute|pause|enough|without|do(?: not|n'?t)"
_SUMMARY = r"summar\w+|recaps?|digests?|round-?ups?|daily|(?:each|every) (?:day|week ?day)|every"
_QUESTION = r"(?:why|what|which|how|who|did|has|have)\b"
# After a verb, that its object is not some other thing, as in `remove the crease`.
_NOTHING_ELSE = r"(?! (?:the|her|his|its) (?!(?:\w+ )?#)\w)"
_NOT_YET = r"(?:has|have|did)(?: ?n'?t| not)|yet|still|left|missing|waiting|outstanding|needs? to"


@dataclass(frozen=True, slots=True)
class _Cue:
    """A command, with a place for each part of the sentence that it needs, and its words.

    In a pattern, # is an item's name or number.
    """

    command: str
    telling: str
    hinting: str = ""
    is_thumb: bool = False  # its words turn up in all sorts of sentences


_CUES = (
    _Cue("{item} {tally}", r".*", r"#"),
    _Cue("{items} down{because}", _BAD, r"not|(?:do|does|is)n'?t|thumbs?|vote", is_thumb=True),
    _Cue("{items} up{because}", _GOOD, r"thumbs?|vote", is_thumb=True),
    _Cue(
        "unvote {items}",
        rf"(?:{_TAKING_AWAY}).*(?:votes?|thumbs?|rating|yes|no|👍|👎)|didn'?t mean"
        r"|by (?:accid|mist)\w+|un-?vote|accident\w+|abstain",
        r"my|back|off|mean",
    ),
    _Cue(
        "mine",
        r"my (?:own )?(?:votes|ratings|picks|thumbs|scores|ballot)|(?:did|have) i|i'?ve"
        r"|i (?:have )?(?:already )?voted",
        r"already|so far|vote|voted",
    ),
    _Cue(
        "next",
        rf"next|another|give me it|(?:{_NOT_YET}).* (?:i|me)|i (?:{_NOT_YET})|needs? (?:more|my)"
        r"|(?:should|must|do|can) i (?:vote|rate|look)|i (?:should|must)"
        r"|^(?:vote|rate|skip)$|(?:start|keep|continue|let me) vot\w+",
        r"i|me|vot\w+|rated?|left",
    ),
    _Cue("{item}", r"details?|doing|stats|scores?|info|about|how many|pull up|look at|see", "show"),
    _Cue(
        "why {item}",
        r"why|reasons?|comments?|feedback|notes|wrong with"
        r"|(?:people|they|everyone|anyone|team) \w+",
        r"what|say|said|think|about|why",
    ),
    _Cue(
        "compare {several}",
        r"compar\w+|side by side|better|vs|versus|head to head|(?:stack|hold)s? up|diff\w*"
        r"|# (?:against|or) (?:the )?#",
        r"which|between|doing",
    ),
    _Cue(
        "top",
        r"rank\w*|standings?|stand|leader\w*|winn\w+|ahead|lead\w*|losing|worst|bottom|popular"
        r"|ties?|tied|results?|scores|tally|front ?runners?|favou?rites?|stacking|sort"
        r"|how(?:'s| is| are) (?:it|we|things)",
        r"best|top|so far|doing|which|least|most|last",
    ),
    _Cue(
        "pick {count}",
        r"pick|choose|select|narrow|whittle|only|down to|(?:top|best|strongest) #|# best|room for"
        r"|budget|(?:keep|need|want) #|shortlist (?:of )?#$",
        r"which|we|need|keep",
    ),
    _Cue(
        "list",
        r"list|styles|items|options|pieces|garments|line-?up|candidates|contenders|running"
        r"|(?:we|we've) got|dropped|did we (?:drop|cut|remove)",
        r"all|every\w*|show|what",
    ),
    _Cue(
        "add {new_name}",
        r"add\w*|include|create|suggest|nominate|forgot|put .*(?:on|in)|throw in|chuck in",
        r"new|list|too|also",
    ),
    _Cue(
        "rename {item} {other_name}",
        r"rename\w*|name[ds]?|edit|call|called|typo|spel\w+|title|should (?:say|read)"
        r"|(?:change|update|fix) (?:the )?# to",
        r"change",
    ),
    _Cue(
        "drop {items}",
        r"(?:drop\w*|cut(?:ting)?|kill\w*|scrap\w*|bin|ditch|axe|lose|eliminate|discard|remove"
        rf"|delete){_NOTHING_ELSE}|rid|(?:take|pull){_NOTHING_ELSE} .*(?:off|out)|pulled"
        r"|retired?|rm|# is out|cancell?ed",
        r"list|out|off",
    ),
    _Cue(
        "restore {items}",
        r"restore|reinstate|undelete|recover|return|revive|# is back|back in"
        r"|(?:put|bring|add|want|get|have) .*(?:back|again)",
        r"back|again|after all",
    ),
    _Cue("poll {quoted}", r".*"),
    _Cue("poll {names}", r"poll|show of hands|ask|straw|quick vote", r"or|quick|everyone"),
    _Cue("poll", r"poll|show of hands|survey|ask (?:everyone|the \w+)"),
    _Cue(
        "runoff",
        r"run ?-?off|tie ?-?break\w*|(?:break|settle) .*ties?|play ?-?off|decider|face ?-?off",
        r"between|tie|tied",
    ),
    _Cue("round top {count}", r"round|vote again|re-?vote", r"top|best"),
    _Cue(
        "round",
        r"round|(?:vote|go|start) (?:again|over)|re-?vote|from scratch|fresh|second (?:pass|vote)",
        r"new|another|next|reset",
    ),
    _Cue(
        "start", r"^(?:reset|restart)$|new (?:vote|shoot|session|project)|clear (?:all|everything)$"
    ),
    _Cue(
        "close {when}",
        r"clos\w+|deadline|until|till?|ends?|due|cut ?-?off|lock|wrap|finish|extend|stop|shut|by",
        r"vot\w+|open|deadline",
    ),
    _Cue(
        "close",
        r"close (?:it|out|the|vot\w+)|^(?:stop|end|finish)$|done|finished"
        r"|lock (?:it|vot\w+)|wrap (?:it )?up|freeze|shut|no more vot\w+|time'?s up"
        r"|that'?s (?:it|enough)|stop it|(?:end|stop) .*vot\w+",
        r"now|we'?re",
    ),
    _Cue(
        "reopen",
        rf"re-?open|unlock|open .*(?:again|back|up)|closed .*early"
        rf"|(?:{_TAKING_AWAY}|no) .*deadline",
        r"vot\w+|deadline|again",
    ),
    _Cue("status", r"when|how (?:long|much time|many)|deadline|progress|still open|where are we"),
    _Cue(
        "summary off", rf"(?:{_STOPPING}).* (?:{_SUMMARY}|updates?)|(?:{_SUMMARY}).* off", r"daily"
    ),
    _Cue("summary {when}", rf"{_SUMMARY}|updates?", r"daily|each|every|send|post"),
    _Cue("summary 9am", rf"(?:turn on|start|enable|set up|want) .*(?:{_SUMMARY})"),
    _Cue("summary", r"summar\w+|recap|catch me up"),
    _Cue(
        "who",
        r"whos?|who's|everyone vot\w+|everybody|turnout|stragglers|pending|voters"
        r"|waiting (?:on|for)",
        rf"{_NOT_YET}|voted",
    ),
    _Cue(
        "remind",
        r"remind\w*|nudge|ping|chase|poke|prod|bug|nag|(?:tell|get|ask|remember) .*to vote",
        r"people|everyone|team|rest|who|stragglers",
    ),
    _Cue(
        "confirm",
        r"confirm\w*|finali[sz]e|lock (?:\w+ )?in|sign (?:it )?off|going with|go with|publish"
        r"|make it (?:final|official)|happy with|go ahead",
        r"shortlist|final|picks|these|those",
    ),
    _Cue(
        "shortlist", r"short ?list\w*|final|finalists|made (?:it|the)|did we (?:pick|choose|dec\w+)"
    ),
    _Cue("export pdf", r"pdf|print\w*|deck|one-?pager|report", r"client|send|make"),
    _Cue("export selects", r"selects|retouch\w*", r"send|list|export|download"),
    _Cue("group client", r"(?:is|are|as) (?:the|our) clients?"),
    _Cue("export csv", r"csv", r"export|download|send"),
    _Cue(
        "export",
        r"export|download|excel|xlsx?|spreadsheet|sheets?|file|data",
        r"send|get|results|votes",
    ),
    _Cue(
        "undo",
        r"undo|revert|scratch that|go back|^back$|mistake|never ?mind|nvm|whoops|wrong"
        r"|^cancel(?: that)?$|take (?:that|it) back|didn'?t mean|ignore that|ctrl",
        r"that|last|oops",
    ),
    _Cue(
        "help",
        r"help|how (?:do|does|to|can)|confused|lost|commands|instructions|what is this"
        r"|new (?:here|to)|first time|what can (?:you|i)",
    ),
)


def guesses(text: str, shoot: Shoot, implied: int) -> list[str]:
    """The likeliest first, and none that is far behind it."""
    if len(text) > _LONGEST_SENTENCE:
        return []
    about = gist(text, shoot, implied)
    parts = _parts(about)
    scores: dict[str, int] = {}
    for cue in _CUES:
        needed = set(re.findall(r"{(\w+)}", cue.command))
        if needed <= parts.keys() and _says(about, cue.telling):
            scores.setdefault(cue.command.format_map(parts), _score(cue, about, needed))
    best = max(scores.values(), default=0)
    close = [command for command, score in scores.items() if score > best - _TELLING]
    return sorted(close, key=scores.__getitem__, reverse=True)


def about_its_items(text: str, shoot: Shoot) -> list[str]:
    """For a sentence of which nothing is known but the items in it."""
    parts = _parts(gist(text, shoot, 0)) if len(text) <= _LONGEST_SENTENCE else {}
    if "items" not in parts:
        return []
    look = f"compare {parts['several']}" if "several" in parts else parts["item"]
    return [f"{parts['items']} up", f"{parts['items']} down", look]


def _parts(about: Gist) -> dict[str, str]:
    """What can go in a cue's places."""
    items = about.items if len(about.items) <= _MOST_ITEMS else ()
    numbers = [f"#{item.number}" for item in items]
    are_several = 1 < len(items) <= limits.COMPARED_ITEMS
    parts = {
        "item": numbers[0] if numbers else "",
        "items": ", ".join(numbers),
        "several": " ".join(numbers) if are_several else "",
        "names": "; ".join(item.name for item in items) if are_several else "",
        "quoted": about.quoted,
        "count": about.count,
        "tally": about.tally,
        "when": about.when,
        "new_name": about.new_name,
        "other_name": about.other_name,
    }
    because = f" because {about.reason}" if about.reason and len(items) == 1 else ""
    return {name: part for name, part in parts.items() if part} | {"because": because}


def _score(cue: _Cue, about: Gist, needed: set[str]) -> int:
    """A command that has a use for more of the sentence is likelier."""
    score = _TELLING + len(needed - {"because"})
    if cue.hinting:
        score += _HINTING * len(_says(about, cue.hinting))
    if cue.is_thumb:
        score -= _TELLING if re.match(_QUESTION, about.words) else _HINTING
    return score


def _says(about: Gist, pattern: str) -> list[str]:
    return re.findall(rf"(?<!\S)(?:{pattern})(?!\S)", about.words)
