"""The lines that a player acts on."""

from hexspine.asl.infantry.fates import units_in_brief
from hexspine.asl.ordnance.hitting import needed
from hexspine.asl.ordnance.piercing import Piercing
from hexspine.asl.ordnance.procedure import Round, Shelling, Smoke
from hexspine.asl.ordnance.upkeep import NEVER, counter_for
from hexspine.asl.targets import Location
from hexspine.core.ruling import Odds, chance, percent, settled
from hexspine.core.words import listed

KILLED = ("destroyed", "burning")


def headline(
    odds: Odds, started: bool, first: Round, location: Location, fallback: str | None, repeat: bool
) -> list[str]:
    """`fallback` is the round that the what-if facts fall back on; `started` says that dice have been rolled."""
    hit = settled(odds, "hit") if started else None
    lines = [_what_was_hit(odds, hit, first)] if hit and first.aim else [] if hit else [_what_to_roll(odds, first)]
    if hit == "none" and not first.aim:
        lines.append("No shot.")
    if hit not in ("none", "miss") or repeat or len(location.targets) > 1:
        lines.append(_effect(odds, first, location, repeat, hit is not None))
    if fallback and any(fact.startswith("_") for fact in odds):
        what_if = {fact[1:]: chances for fact, chances in odds.items() if fact.startswith("_")}
        lines.append(f"Falling back on {fallback} if there is no {first.ammo}: {_chances(what_if, first, location)}")
    if started and (marker := settled(odds, "marker")):
        gun = settled(odds, "gun")
        harm = "" if gun in (None, "working") else f"The firing gun is {gun}. "
        lines.append(
            harm + ("The gun may fire again." if marker == "none" else f"Mark the firer {counter_for(marker)}.")
        )
    return [line for line in lines if line]


def _what_to_roll(odds: Odds, first: Round) -> str:
    depletion = first.handling.depletion
    supply = f" There is {first.ammo} on an Original {depletion} or less." if depletion != NEVER else ""
    if not first.aim:
        return f"No To Hit roll.{supply}"
    words = needed(first.aim)
    hits = percent(chance(odds, "hit", "hit", "critical"))
    if supply:
        return f"{words[0].upper()}{words[1:]}.{supply} Chance of a hit: {hits}."
    return f"{words[0].upper()}{words[1:]} ({hits})."


def _what_was_hit(odds: Odds, hit: str, first: Round) -> str:
    if hit in ("none", "miss"):
        return "A miss." if hit == "miss" else "No shot."
    place = settled(odds, "location") if "location" in odds else None
    where = f" on the {place}" if place in ("hull", "turret") else ""
    return f"{'A Critical Hit' if hit == 'critical' else 'A hit'}{where}."


def _effect(odds: Odds, first: Round, location: Location, repeat: bool, rolled: bool) -> str:
    effect = first.effect
    numbers = ""
    if isinstance(effect, Smoke):
        numbers = f"{'Place' if rolled else 'A hit places'} {effect.counter}."
        if effect.unit_drms is None:
            return numbers
    elif isinstance(effect, Piercing) and not rolled:
        numbers = _to_kill(effect)
    elif isinstance(effect, Shelling) and not rolled:
        blast = effect.on_vehicle[0] if effect.on_vehicle else effect.blasts[0][0]
        numbers = f"{'Then roll' if first.aim else 'Roll'} on the {blast.column.firepower:g} column at {blast.drm:+}."
    return f"{numbers} {'While ROF lasts: ' * repeat}{_chances(odds, first, location, opening=not repeat)}".strip()


def _to_kill(effect: Piercing) -> str:
    def both(place: int) -> str:
        hull, turret = effect.plates[place]
        if hull.number is None or turret.number is None:
            return "out of reach"
        if hull.hull_down:
            return f"turret {turret.number}"
        return f"{hull.number}" if hull.number == turret.number else f"hull {hull.number}, turret {turret.number}"

    if len(effect.plates) == 1:
        return f"To Kill: {both(0)}."
    return f"To Kill: {'; '.join(f'{facing} {both(place)}' for place, facing in enumerate(('front', 'side', 'rear')))}."


def _chances(odds: Odds, first: Round, location: Location, opening: bool = False) -> str:
    parts = chances_in_brief(odds, location, immobilizing=first.effect is None)
    if location.vehicle and isinstance(first.effect, Piercing):
        parts = parts[:1]
    text = " ".join(part if place == 0 else part[0].upper() + part[1:] for place, part in enumerate(parts))
    return text[:1].upper() + text[1:] if opening else text


def chances_in_brief(odds: Odds, location: Location, immobilizing: bool = False) -> list[str]:
    """A sentence on each kind of occupant, starting in lower case."""
    parts = []
    if location.vehicle:
        if fate := settled(odds, "vehicle"):
            crew = settled(odds, "crew") if "crew" in odds else None
            parts.append(f"the {location.vehicle.title} is {fate}{_CREWS.get(crew or '', '')}.")
        elif immobilizing:
            parts.append(f"chance to immobilize {percent(chance(odds, 'vehicle', 'immobilized'))}.")
        elif killed := chance(odds, "vehicle", *KILLED):
            parts.append(f"chance of a kill {percent(killed)}.")
        else:
            harms = [fate for fate in odds["vehicle"] if fate != "unharmed"]
            parts.append(f"no kill; {listed(harms, 'or')} {percent(chance(odds, 'vehicle', *harms))}.")
    if location.gun:
        fate = settled(odds, "target_gun")
        parts.append(
            f"the Gun is {fate}." if fate else f"Gun destroyed {percent(chance(odds, 'target_gun', 'destroyed'))}."
        )
    if location.units:
        parts.append(units_in_brief(odds, location.units))
    elif location.slots and "result" in odds:
        result = settled(odds, "result")
        checks = 1 - chance(odds, "result", "none", "PTC")
        parts.append(
            f"the result is {result.replace('none', 'no effect')}." if result else f"NMC or worse {percent(checks)}."
        )
    return parts


_CREWS = {
    "survives": "; its crew survives",
    "bailed-out": "; its crew bails out",
    "survival-roll": "; roll against its CS# for the crew",
    "recalled": " and Recalled",
    "pinned": "; its crew is pinned",
    "broken": "; its crew is broken",
}
