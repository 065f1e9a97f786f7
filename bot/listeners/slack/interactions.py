"""Listeners for what people do on purpose: commands, mentions, buttons, forms and the shortcut."""

import logging
import re
import time
from contextlib import suppress
from dataclasses import replace

from slack_bolt.async_app import AsyncAck

from bot.listeners.commands.context import Request
from bot.listeners.commands.dispatch import Unconfirmed, answer, carry_out
from bot.listeners.slack.forms import FORMS
from bot.services import Services
from bot.shoot.codec import Unreadable, decode, digest, unpack
from bot.shoot.commands.base import ButtonValue, Command
from bot.shoot.commands.choices import PickOption
from bot.shoot.commands.general import MentionWithFiles, TypedText, Undo
from bot.shoot.commands.items import AdoptMessage, OfferPhotos
from bot.shoot.commands.voting import VoteOnBallot
from bot.shoot.errors import UserError
from bot.shoot.photos import Upload
from bot.shoot.text import shorten
from bot.slack import incoming
from bot.slack.errors import SlackFailure
from bot.slack.incoming import Action, Json
from bot.store.change import Repeat
from bot.store.outbox import jobs
from bot.store.redis.connection import StoreError, is_outage
from bot.views import guide
from bot.views.blocks import View, acting_on, payload
from bot.views.forms import FieldError, Origin

log = logging.getLogger(__name__)
_REDIS_FAILED = (*StoreError, Unconfirmed)
_LONGEST_FORM_ERROR = 300


class Interactions:
    """Turns each way of addressing the bot into a command, and delivers its answer."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._store = services.store
        self._me = services.slack.me.user
        # People paste examples whole, slash command and all.
        prefix = re.escape(services.links.prefix)
        self._pasted_prefix = re.compile(rf"^[\s`*]*{prefix}(?!\S)", re.IGNORECASE)

    async def on_command(self, body: Json, ack: AsyncAck) -> None:
        slash = incoming.slash_command(body, self._me)
        typed = self._pasted_prefix.sub("", slash.text)
        request = Request(
            slash.trigger, slash.channel, slash.person, time.time(), trigger=slash.trigger
        )
        try:
            view = await answer(self._services, request, TypedText(typed))
        except _REDIS_FAILED as error:  # Slack never retries a command
            await ack(_private(_not_saved(error, typed)))
            return
        if any(part.photo for part in view):
            # An acknowledgement gets no error back, so a refused photo would lose the answer.
            await self._store.enqueue(_reply(request, view, slash.response_url))
            view = []
        await ack(_private(view) if view else "")

    async def on_mention(self, event: Json) -> None:
        """If Redis is down this fails, and Slack sends it again."""
        mention = incoming.mention(event, self._me)
        if not mention:
            return
        channel = await self._store.channel(mention.channel)
        shoot, item = channel.subject_of(mention.thread) or (None, 0)
        typed = TypedText(self._pasted_prefix.sub("", mention.text), implied=item)
        command: Command = typed
        if mention.upload:
            upload = await self._services.slack.described(mention.upload)
            command = MentionWithFiles(typed, upload)
        request = Request(
            mention.ts,
            mention.channel,
            mention.person,
            float(mention.ts),
            shoot=shoot.number if shoot else 0,
            thread=mention.thread,
            mention=True,
            public=True,
        )
        if view := await answer(self._services, request, command):
            once = f"answer:{mention.ts}:{mention.edited}"
            await self._store.enqueue(_reply(request, view), once=once)

    async def on_button(self, body: Json, ack: AsyncAck) -> None:
        press = incoming.button_press(body)
        action = press.action
        try:
            value = decode(ButtonValue, press.value)
            command = unpack(Command, value.command)
        except Unreadable:
            expired = guide.expired_button(self._services.links)
            await self._store.enqueue(_reply(_request(action), expired, action.response_url))
        else:
            channel = value.channel or action.channel
            request = replace(_request(action), channel=channel, shoot=value.shoot)
            # A ballot's or a choice's buttons stay, and A, B, A is a change of mind.
            # Undo has its own answer.
            if value.replace or not isinstance(command, VoteOnBallot | PickOption | Undo):
                request = replace(request, press=digest([action.person, action.message, value]))
            with suppress(Repeat):
                await self._respond(action, request, command, replacing=value.replace)
        await ack()

    async def on_shortcut(self, body: Json, ack: AsyncAck) -> None:
        use = incoming.shortcut_use(body)
        action = use.action
        name = use.text or next((file.name for file in use.files), "")
        command: Command = AdoptMessage(action.message, action.thread, name)
        upload = Upload(action.message, action.thread, action.person, use.text, use.files)
        if len(upload.photos) > 1:
            command = OfferPhotos(upload, AdoptMessage(action.message, action.thread, name[:200]))
        await self._respond(action, _request(action), command)
        await ack()

    async def on_form(self, body: Json, ack: AsyncAck) -> None:
        submission = incoming.form_submission(body)
        form = FORMS[submission.callback_id]
        try:
            origin = decode(Origin, submission.metadata)
        except Unreadable:
            expired = "This form has expired. Please open it again."
            await ack(response_action="errors", errors={form.error_field: expired})
            return
        request = Request(
            submission.id, origin.channel, submission.person, time.time(), origin.shoot
        )
        field = form.error_field
        try:
            await self._require_member(request)
            view = await carry_out(self._services, request, form.read(submission, origin))
            if view:
                await self._store.enqueue(_reply(request, view))
            if origin.question_url:  # it may have expired, so the answer does not depend on it
                await self._store.enqueue(_reply(request, [], origin.question_url, replacing=True))
        except UserError as problem:
            if isinstance(problem, FieldError):
                field = problem.field
            refusal = shorten(str(problem), _LONGEST_FORM_ERROR)
        except _REDIS_FAILED as error:
            refusal = _not_saved(error)[0].text
        else:
            await ack()
            return
        await ack(response_action="errors", errors={field: refusal})

    async def _require_member(self, request: Request) -> None:
        """A form or a reminder can still be there after its person has left the channel."""
        directory = self._services.slack.directory
        is_shut_out = await directory.is_shut_out(request.person, request.channel)
        if is_shut_out:
            raise UserError("You are no longer in that channel, so nothing was saved.")
        if is_shut_out is None:
            raise UserError("Slack could not tell me about that channel. Please try again.")

    async def _respond(
        self, action: Action, request: Request, command: Command, *, replacing: bool = False
    ) -> None:
        is_direct = request.channel != action.channel
        try:
            if is_direct:
                await self._require_member(request)
            view = await answer(self._services, request, command)
        except UserError as problem:
            view = guide.error(self._services.links, problem)
        except _REDIS_FAILED as error:
            await self._say_not_saved(action, error)
            return
        if is_direct:
            view = acting_on(request.channel, view)
        if view or replacing:
            await self._store.enqueue(_reply(request, view, action.response_url, replacing))

    async def _say_not_saved(self, action: Action, error: Exception) -> None:
        """If even that fails the press is not acknowledged, and Slack marks it as failed."""
        try:
            await self._services.slack.chat.respond(action.response_url, payload(_not_saved(error)))
        except SlackFailure:
            raise error from None


def _request(action: Action) -> Request:
    return Request(
        action.trigger,
        action.channel,
        action.person,
        action.at,
        thread=action.thread,
        trigger=action.trigger,
        mention=bool(action.thread),
        response_url=action.response_url,
    )


def _private(view: View) -> dict[str, object]:
    return {**payload(view), "response_type": "ephemeral"}


def _reply(request: Request, view: View, url: str = "", replacing: bool = False) -> jobs.Job:
    return jobs.SendPrivateReply(
        request.channel, request.person, payload(view), request.thread, url, replacing
    )


def _not_saved(error: Exception, typed: str = "") -> View:
    """Raises the error again if it is a fault of ours, which trying again would not mend."""
    if not (is_outage(error) or isinstance(error, Unconfirmed)):
        raise error
    log.error("Redis failed a command: %s", type(error.__cause__ or error).__name__)
    return guide.not_saved(typed, sure=not isinstance(error, Unconfirmed))
