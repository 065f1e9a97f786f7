"""What people do in the workspace. Each action returns once the app has had its first chance to answer.

`by` is a person's name or id. Someone who is new joins the channels that are for everybody.
"""

from bot.sandbox.people.asking import Asking
from bot.sandbox.people.managing import Managing
from bot.sandbox.people.talking import Talking


class People(Talking, Asking, Managing):
    pass
