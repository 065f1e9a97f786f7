"""One command's surroundings: who gave it, where, and the change that it is gathering."""

from dataclasses import dataclass, field, replace

from bot.listeners.commands.handler import Answer, Handlers, WithoutShoot
from bot.services import Services
from bot.shoot import catalogue
from bot.shoot.codec import pack
from bot.shoot.commands.base import Command, Report
from bot.shoot.errors import UserError
from bot.shoot.model import Channel, Item, Shoot
from bot.shoot.parsing.lookup import nothing_here
from bot.store.change import Change
from bot.store.outbox import jobs
from bot.store.outbox.repairs import WaitingCommand
from bot.store.votes.results import Results
from bot.views import summary
from bot.views.blocks import Links, View, acting_on, button, note, payload, text, with_button


@dataclass(frozen=True)
class Request:
    """Who gave a command, where, when and how."""

    id: str  # the same when Slack sends it again
    channel: str
    person: str
    at: float
    shoot: int = 0  # 0 for the current one
    thread: str = ""
    trigger: str = ""  # lets us open a form
    mention: bool = False  # slash commands may not work where it was typed
    public: bool = False  # everyone in the channel can read what was typed
    press: str = ""  # the same for a second press of one button
    waited: bool = False  # it has waited for a repair
    response_url: str = ""  # lets us remove the message whose button was pressed


@dataclass
class CommandContext:
    """What a handler reads from and writes to. Nothing is stored until the handler has returned."""

    services: Services
    handlers: Handlers
    request: Request
    links: Links
    change: Change
    shoot_number: int
    undo_name: str = ""  # what undo will call this command
    inverse: tuple[Command, ...] = ()
    undoing: bool = False  # it is one of the commands that reverse another
    postscript: View = field(default_factory=list)

    async def run(self, command: Command) -> Answer:
        handler = self.handlers[type(command)]
        if self.shoot.is_poll and not handler.for_polls:
            if handler.without_shoot is WithoutShoot.REFUSE:
                raise UserError("That is not for a poll, where you pick an option.", "choose 1")
            self.shoot_number = self.channel.current
        if not self.shoot.number and handler.without_shoot is WithoutShoot.REFUSE:
            await self.require_bot()
            raise nothing_here()
        if not self.shoot.number and handler.without_shoot is WithoutShoot.BEGIN_ONE:
            await self.begin_shoot()
        if handler.owners_only:
            await self.require_owner()
        return await handler.run(self, command)

    # Reading

    @property
    def channel(self) -> Channel:
        """With this command's changes so far."""
        return self.change.channel

    @property
    def person(self) -> str:
        return self.request.person

    @property
    def results(self) -> Results:
        return self.services.results

    @property
    def shoot(self) -> Shoot:
        """An empty one, numbered 0, where none has begun."""
        return self.channel.shoots.get(self.shoot_number) or Shoot(self.channel.id, 0, (), 0)

    def item(self, number: int, *, dropped_too: bool = False) -> Item:
        item = self.shoot.items.get(number)
        if not item:
            raise UserError(f"There is no item #{number} here.", "list", runnable=True)
        if item.dropped and not dropped_too:
            raise UserError(f"{item.label} was dropped.", f"restore #{number}", runnable=True)
        return item

    async def zone(self) -> str | None:
        """The person's time zone. None if Slack can't say in time."""
        person = await self.services.slack.directory.person(self.person)
        if not person:
            return None
        return person.zone or "UTC"

    async def must_wait(self) -> bool:
        """Whether votes may be missing that a repair is about to find."""
        return not self.request.waited and bool(await self.services.repairs.owed_from(self.shoot))

    # Changing

    def save(self, shoot: Shoot) -> None:
        self.change.save(self.channel.with_shoot(shoot))

    def undo_with(self, name: str, *inverse: Command) -> None:
        """Says how to undo this command. Without an inverse, undo says that it can't."""
        self.undo_name = name
        self.inverse = inverse

    def announce(self, view: View) -> None:
        self.change.enqueue(jobs.Announce(self.channel.id, self.request.id, payload(view)))

    def illustrate(self, report: Report, view: View, *, for_me: bool = True) -> View:
        """A private answer can't hold a file, so its image is sent directly, or is shared."""
        if report.share or for_me:
            address = self.channel.id, self.request.id, self.shoot.number
            message = payload(acting_on(self.channel.id, view))
            self.change.enqueue(jobs.SendReport(*address, self.person, pack(report), message))
        if report.share:
            return text("Shared with the channel.")
        where = note("The image is in your direct messages from me." if for_me else None)
        share = button("Share", replace(report, share=True), self.shoot, replace=True)
        return with_button(view + where, share)

    def after_repair(self, command: Command) -> None:
        """Has a command carried out, and answered, once the shoot's repair is done."""
        request = self.request
        waiting = WaitingCommand(
            f"{request.id}:waited", request.person, request.thread, request.mention, pack(command)
        )
        self.services.repairs.wait(self.change, self.shoot, waiting)

    async def begin_shoot(self, name: str = "") -> None:
        await self.require_bot()
        shoot = catalogue.next_shoot(self.channel, self.person, self.request.at, name)
        self.change.save(catalogue.begin(self.channel, shoot, await self.zone() or "UTC"))
        self.shoot_number = shoot.number
        if self.channel.schedule:
            self.postscript += text(summary.scheduled(self.links, self.channel.schedule))

    async def prepare_to_add(self) -> None:
        """The first add starts a shoot."""
        self.require_open()
        if self.shoot.number:
            await self.require_bot()
        else:
            await self.begin_shoot()

    async def open_form(self, form: dict[str, object], instead: UserError) -> View:
        """A mention can't open one."""
        if not self.request.trigger:
            raise instead
        await self.require_bot()
        await self.services.slack.chat.open_form(self.request.trigger, form)
        return []

    # Refusing

    async def is_owner(self) -> bool | None:
        """Workspace admins are. None if Slack can't say in time whether the person is one."""
        if self.person in self.shoot.owners:
            return True
        person = await self.services.slack.directory.person(self.person)
        return person.admin if person else None

    async def require_owner(self, what: str = "do that") -> None:
        is_owner = await self.is_owner() if self.shoot.number else True
        if is_owner:
            return
        refusal = f"Only owners and workspace admins can {what}."
        if is_owner is None:
            refusal += " Slack could not tell me whether you are an admin. If so, try again."
        shoots = [shoot for shoot in self.channel.shoots.values() if not shoot.is_poll]
        own = [shoot for shoot in shoots if self.person in shoot.owners]
        if own and not self.shoot.is_poll:
            refusal += f" Yours is shoot {own[-1].number}, which you can go back to."
            raise UserError(refusal, f"resume {own[-1].number}", "owner", runnable=True)
        raise UserError(refusal, "owner", runnable=True)

    async def require_say_over(self, *makers: str, locked: bool = False) -> None:
        """People change what they added, until an owner has ruled on it or voting has closed."""
        if any(maker != self.person for maker in makers):
            await self.require_owner("change what someone else added")
        if locked:
            await self.require_owner("change what an owner has ruled on")
        if makers and self.shoot.is_closed(self.request.at):
            await self.require_owner("change anything once voting is closed")

    def require_open(self) -> None:
        if self.shoot.is_closed(self.request.at):
            raise UserError(
                "Voting is closed, so nothing was saved. An owner can reopen it.", "reopen", "start"
            )

    async def require_bot(self) -> None:
        can_post = await self.services.slack.directory.can_post(self.channel.id)
        if can_post is None and not self.channel.shoots:
            raise UserError(
                "Slack could not tell me about this channel, so nothing was saved. "
                "Please try again."
            )
        if can_post is False:
            raise UserError(
                "I am not in this channel, so nothing was saved. In a channel, type "
                f"/invite @{self.services.slack.me.name} and try again. "
                "I don't work in direct messages."
            )

    async def require_zone(self, example: str) -> str:
        if zone := await self.zone():
            return zone
        raise UserError(
            "Slack could not tell me your time zone, so nothing was changed. "
            "Try again, or name it.",
            example,
        )
