"""The question `imperium.crew`."""

import re
from itertools import groupby
from operator import attrgetter
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator

from hexspine.core.dice import Dice
from hexspine.core.errors import ForbiddenError
from hexspine.core.question import Question
from hexspine.core.record import MAX_TEXT, as_list
from hexspine.core.ruling import YES_NO, Fact, Remarks, Ruling, Trial, yes_no
from hexspine.core.tally import Tally, Worked
from hexspine.core.words import Vocabulary, counted, listed
from hexspine.imperium.book import PAGE, Book, Figures, Mount, note_mount
from hexspine.imperium.crew import (
    EVENTS,
    SEATS,
    TURNS,
    Order,
    Post,
    allowed,
    as_it_counts,
    carry_out,
    disengaged,
    quickest_way_to_fire,
    turns_to_climb,
)

MAX_ENTRIES = 500
_SWITCHES = ("arrival_is_the_missed_turn", "lost_turns_stack", "higher_ranks_fill_in", "pinned_corporal_loads")

_NAMES = Vocabulary(
    {name: name for name in (*TURNS, *EVENTS)},
    {
        **dict.fromkeys(("set up", "reload", "aim"), "prepare"),
        **dict.fromkeys(
            ("shoot", "breeched shot", "breached shot", "fire breeched shot", "fire breached shot"), "fire"
        ),
        **{f"{seat} out of action": f"{seat} out" for seat in (*SEATS, "lieutenant")},
        "corporal relieved": "corporal leaves",
        "corporal stays": "wait",
        "enemy troops arrive": "enemy troops arrives",
    },
)
_SHORT = {"sgt": "sergeant", "cpl": "corporal", "lt": "lieutenant", "new": "", "another": "", "the": ""}
_MEASURED = re.compile(
    r'(?i)\s*(climb|move)\s*(?:([1-9]\d?)\s*"?\s*of\s*)?(\d\d?(?:\.\d+)?)\s*(?:"|in|inch|inches)?\s*'
)


def _read_order(given: Any) -> Order:
    if isinstance(given, Order):
        return given
    found = _MEASURED.fullmatch(given[:MAX_TEXT]) if isinstance(given, str) else None
    if found and float(found[3]) and not (found[2] and found[1].lower() == "move"):
        return Order(found[1].lower(), float(found[3]), int(found[2] or 0))
    if isinstance(given, str):
        given = " ".join(_SHORT.get(word.lower().rstrip("."), word) for word in given[:MAX_TEXT].split()).strip()
    return Order(_NAMES.find(given))


Entry = Annotated[Any, PlainValidator(_read_order, json_schema_input_type=str)]


class History(Question):
    """A crewed weapon after what has happened to it: what each man may do, and when it can fire."""

    first_fields = ("weapon", "history")
    essential = frozenset({"weapon", "history"})

    weapon: str = Field("heavy bolter", description="The heavy bolter or the lascannon")
    history: Annotated[tuple[Entry, ...], BeforeValidator(as_list)] = Field(
        (), max_length=MAX_ENTRIES, description="Oldest first, such as 'fire, corporal down, fire, corporal arrives'"
    )
    mount: Mount | None = Field(None, description="How it is mounted")
    no_side_arms: bool = Field(False, description="The crew were issued no side arms")

    def follow(self, book: Book, remarks: Remarks) -> tuple[Post, int]:
        """The post after the history, and the turns that have passed."""
        name, weapon = book.weapon(self.weapon)
        if not weapon.needs_crew:
            raise ForbiddenError(f"a {name} is fired by one model, and has no crew", PAGE)
        post, turns = Post(), 0
        for place, order in enumerate(self.history, 1):
            try:
                if order.name == "side arm" and self.no_side_arms:
                    raise ForbiddenError("the crew were issued no side arms", PAGE)
                after, taken = carry_out(post, order, book.figures)
            except ForbiddenError as forbidden:
                instead = listed([f"'{each}'" for each in self.choices(post, book.figures)], "or")
                where = f"entry {place}, '{order}', in turn {turns + 1}"
                reason = f"{where}: {forbidden.refusal.reason}. That turn could be {instead}"
                settings = _settings_that_allow(self.history[:place], book.figures)
                if settings and not (order.name == "side arm" and self.no_side_arms):
                    reason += f". The page leaves this open: setting {listed(settings, 'or')} would allow it"
                raise ForbiddenError(reason, PAGE) from None
            _note_settings(post, order, after, book, remarks)
            _remark(post, order, after, book, remarks)
            if order.name in EVENTS and after == post:
                remarks.note(f"Entry {place}, '{order}', changes nothing: {_why_not(post, order)}.")
            post, turns = after, turns + taken
        return post, turns

    def choices(self, post: Post, figures: Figures) -> list[Order]:
        """What the next turn may be, leaving out what would be of no use."""
        useless = {"side arm"} if self.no_side_arms else set()
        useless |= {"prepare"} if not post.owed or post.weapon != "working" else set()
        useless |= {"lieutenant arrives"} if post.is_full else set()
        return [order for order in allowed(post, figures) if order.name not in useless]

    def ruling(self, rules: Book) -> Ruling:
        remarks, figures = Remarks(), rules.figures
        post, turns = self.follow(rules, remarks)
        note_mount(self.mount, remarks)
        choices = [order.name for order in self.choices(post, figures)]
        if "side arm" in choices:
            remarks.assume("the crew were issued side arms")
            pistols = [name for name, weapon in figures.weapons.items() if weapon.side_arm]
            remarks.note(f"Our reading: a side arm is a pistol ({listed(pistols, 'or') or 'none is listed'}).")
        _remark_on_the_outlook(post, rules, remarks)
        numbers: dict[str, Worked[Any]] = {"turns": Tally("Turns played", PAGE).start(turns, "by the history", PAGE)}
        way = quickest_way_to_fire(post, figures)
        if way is None:
            verdict = f"It cannot fire again: it is {post.weapon.replace('ammo', 'ammunition')}."
        else:
            numbers["earliest_fire"] = earliest = Tally("Earliest turn to fire", PAGE).start(
                turns + 1, "next turn", PAGE
            )
            _remark_on_the_way(post, way, rules, remarks)
            steps = [(_TAKES[name], len([*same])) for name, same in groupby(way, attrgetter("name"))]
            for label, count in steps:
                earliest.add(count, label, PAGE)
            verdict = f"It can fire next turn, turn {turns + 1}{_last_round(post, figures)}."
            if "fire" not in choices:
                fights = "engaged" in (post.sergeant, post.corporal)
                first = listed(["winning the hand-to-hand"] * fights + [label for label, _ in steps], "and then")
                when = "next turn"
                if fights:
                    when = "while the hand-to-hand lasts"
                elif all(order.name == "wait" for order in way):
                    when = "next turn, unless pinning is escaped"
                verdict = f"It cannot fire {when}. At the earliest it fires in turn {earliest.total}, after {first}."
            elif _last_round(post, figures):
                rules.note("breeched_shot", remarks)
        lines = [verdict, _where_it_stands(post, figures), *_what_each_may_do(post, choices, figures)]
        facts = [
            Fact("can_fire", "Can fire next turn", lambda _: yes_no("fire" in choices), YES_NO),
            Fact("small_target", "Small Target", lambda now: yes_no(now.is_small_target), YES_NO),
            Fact("weapon", "Weapon", attrgetter("weapon"), ("working", "out of ammo", "destroyed")),
            *(
                Fact(seat, seat.title(), attrgetter(seat), ("able", "pinned", "engaged", "down", "absent"))
                for seat in SEATS
            ),
            Fact("owner", "Owner", lambda now: "enemy" if now.captured else "first", ("first", "enemy")),
        ]
        title = f"{rules.weapon(self.weapon)[0].capitalize()}, after {counted(turns, 'turn')}"
        return Ruling(
            title, remarks, numbers, [Trial(_as_it_is, (post,), facts)], lambda *_: [line for line in lines if line]
        )


_TAKES = {
    "prepare": "setting up, loading and aiming",
    "climb": "the rest of the climb",
    "crew arrives": "a new crew arrives",
    "sergeant arrives": "a Sergeant arrives",
    "corporal arrives": "a Corporal arrives",
    "wait": "a turn lost to pinning",
}


def _as_it_is(_: Dice, post: Post) -> Post:
    return post


def _last_round(post: Post, figures: Figures) -> str:
    return "" if as_it_counts(post, figures).corporal == "able" else ", with the breeched shot only"


def _where_it_stands(post: Post, figures: Figures) -> str:
    if post.ladder:
        left = counted(turns_to_climb(post.ladder, figures) - post.climbed, "turn")
        place = f'The weapon and crew stay at the start of the {post.ladder:g}" ladder, with {left} to climb.'
    elif post.weapon != "working":
        place = ""
    elif not post.is_manned and not post.lieutenant:
        place = "The weapon is abandoned, and the enemy may take it."
    else:
        place = f"The weapon is {'not ' * bool(post.owed)}set up and aimed."
    if post.is_manned and post.weapon != "destroyed":
        place += f" The crew are {'Small' if post.is_small_target else 'normal'} Targets until their next turn."
    return (f"The enemy holds it now. {place}" if post.captured else place).strip()


def _what_each_may_do(post: Post, choices: list[str], figures: Figures) -> list[str]:
    together = {
        "prepare": "prepare it",
        "move": f'move it {figures.crew.move:g}"',
        "climb": f'climb {figures.crew.climb:g}"',
    }
    lines = []
    if both := [words for name, words in together.items() if name in choices]:
        lines.append(f"Together they may {listed(['fire'] * ('fire' in choices) + both, 'or')}; either may leave.")
    for seat in SEATS if not both else ():
        state = getattr(post, seat)
        if state != "able":
            lines.append(
                f"No {seat.title()} is at the weapon." if state == "absent" else f"The {seat.title()} is {state}."
            )
            continue
        own = {"fire": "fire it", "overload": "overload it"} if seat == "sergeant" else {}
        acts = [words for name, words in (own | {"side arm": "use his side arm"}).items() if name in choices]
        acts += ["wait at it"] * (post.weapon != "destroyed")
        lines.append(f"The {seat.title()} may {listed([*acts, 'return to the line'], 'or')}.")
    if post.lieutenant and "overload" in choices:
        lines.append("The Lieutenant may overload it.")
    return lines


def _settings_that_allow(history: tuple[Order, ...], figures: Figures) -> list[str]:
    """Each setting under whose other value the whole of this history is legal."""
    found = []
    for option in _SWITCHES:
        value = not getattr(figures.options, option)
        other = figures.model_copy(update={"options": figures.options.model_copy(update={option: value})})
        post = Post()
        try:
            for order in history:
                post, _ = carry_out(post, order, other)
        except ForbiddenError:
            continue
        found.append(f"{option} = {str(value).lower()}")
    return found


def _why_not(post: Post, event: Order) -> str:
    if event.name == "out of ammo":
        return "it was out of ammunition already"
    seat = event.name.split()[0]
    return f"the {seat.title()} at the weapon is {getattr(post, seat)}"


def _remark_on_the_outlook(post: Post, book: Book, remarks: Remarks) -> None:
    men = (post.sergeant, post.corporal)
    if post.corporal == "pinned":
        book.note("pinned_corporal_loads", remarks)
    if "pinned" in (post.sergeant, as_it_counts(post, book.figures).corporal):
        remarks.assume('a pinned man does not escape pinning, which he may try with an able friend within 2"')
    if "down" in men and post.is_manned:
        remarks.assume("the other man kept his nerve (the test is from memory, and 'broken' enters a failure)")
    if post.weapon == "out of ammo" and post.is_manned:
        remarks.note("Our reading: men who stay at a weapon that is out of ammunition are still its crew.")


def _remark_on_the_way(post: Post, way: list[Order], book: Book, remarks: Remarks) -> None:
    """Own up to what the earliest turn to fire rests on."""
    if "engaged" in (post.sergeant, post.corporal):
        remarks.assume("for the earliest turn, any hand-to-hand is won before the next turn")
    post = disengaged(post)
    for order in way:
        after, _ = carry_out(post, order, book.figures)
        _note_settings(post, order, after, book, remarks)
        if order.name.endswith("arrives"):
            remarks.assume("for the earliest turn, replacements can reach the weapon in one move")
        post = after


def _note_settings(before: Post, order: Order, after: Post, book: Book, remarks: Remarks) -> None:
    name = order.name
    joins = name.endswith("arrives") and (name.startswith("enemy") or before[:2] != after[:2])
    joins = joins and not (name == "lieutenant arrives" and after.lieutenant)
    for applies, option in (
        (joins, "arrival_is_the_missed_turn"),
        (len(after.owed) > 1 or (joins and "move" in before.owed), "lost_turns_stack"),
        (name == "lieutenant arrives" and not before.is_full, "higher_ranks_fill_in"),
        (name == "sergeant arrives" and before.sergeant not in ("down", "absent"), "higher_ranks_fill_in"),
        (name in TURNS and before.corporal == "pinned", "pinned_corporal_loads"),
        (name == "fire" and not after.loaded, "breeched_shot"),
        (name == "overload", "overload"),
        (name.startswith("enemy"), "captors"),
    ):
        if applies:
            book.note(option, remarks)


def _remark(before: Post, order: Order, after: Post, book: Book, remarks: Remarks) -> None:
    name = order.name
    if name.endswith("pinned"):
        remarks.note(
            "A pinned man loses one turn and then stands (from memory); enter 'recovers' if he escapes pinning first."
        )
    if name.endswith(("pinned", "engaged")):
        remarks.note("Our reading: a pinned or engaged man is still crew, and costs no further turn afterward.")
    if name.endswith("broken"):
        remarks.note("Our reading: a broken man has left the weapon, and must arrive again.")
    if name.endswith("recovers") and getattr(before, name.split()[0]) == "down":
        remarks.note("Our reading: a man who was Down may rejoin, with the usual lost turn.")
        remarks.assume("he escaped the pinning that follows being Down (a rule from memory: if not, enter 'pinned')")
    if name == "move":
        remarks.assume("the move is over open ground (difficult ground halves it)")
    if name == "climb" and not (order.inches or before.ladder):
        remarks.assume(f'a climb with no height is a whole one of {book.figures.crew.climb:g}"')
    if name == "explodes":
        book.note("exploding_weapons", remarks)
        remarks.note("The explosion is taken as entered. It hits the Sergeant: enter what becomes of him.")
    if before.ladder and not after.ladder and name != "climb":
        remarks.note("Our reading: losing a man ends a climb, with the weapon where it started.")
    if name == "overload":
        remarks.assume("the weapon was likely to fall into enemy hands, which is the player's judgement")
        remarks.note("Our reading: a man may overload in the turn he arrives, though a history counts a turn for each.")
