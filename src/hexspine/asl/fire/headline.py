"""The lines that a player acts on."""

from hexspine.asl.briefing import chances_in_brief, sentences
from hexspine.asl.fire.procedure import Volley, reading_of
from hexspine.asl.location import RESULTS
from hexspine.asl.ordnance.upkeep import counter_for
from hexspine.asl.targets import Location
from hexspine.core.ruling import Odds, settled


def headline(odds: Odds, started: bool, volley: Volley, location: Location, repeat: bool) -> list[str]:
    chances = chances_in_brief(odds, location)
    if not started:
        chances[0] = f"while ROF lasts: {chances[0]}" if repeat else chances[0]
        return [sentences(what_to_roll(volley)), sentences(chances)]
    result = None if repeat or not location.units else settled(odds, "result")
    parts = ["it cowers."] * (not repeat and settled(odds, "cowered") == "yes")
    parts += [f"{result.replace('none', 'no effect')}."] if result else []
    lines = [sentences(parts + chances)]
    if (marker := settled(odds, "marker")) and volley.trigger.marker != "none":
        harmed = [
            f"the {barrel.name} {'malfunctions' if fate == 'malfunctioned' else 'is lost'}."
            for barrel in volley.trigger.barrels
            if (fate := settled(odds, barrel.key)) not in (None, "working")
        ]
        lines.append(sentences([*harmed, "ROF is kept." if marker == "none" else f"mark {counter_for(marker)}."]))
    return lines


def what_to_roll(volley: Volley) -> list[str]:
    steady, cowered = volley.effects[:2]
    first = steady.blasts[0] if steady.blasts else None
    reading = first or steady.on_vehicle
    if reading and not reading.column.firepower and not steady.on_armor:
        return ["less than 1 FP has no effect; roll only for breakdown and snipers."]
    if volley.charge:
        return [f"roll for the DC's position at {volley.charge.drm:+}: it can harm the AFV on a Final 8 or less."]
    parts = [f"a mine goes off on a die of {volley.mine_factors} or less."] if volley.mine_factors else []
    words = f"roll {'one die ' * (len(volley.roll.faces) == 1)}on {reading_of(steady)}"
    if first and first.column.firepower:
        checks = [row for row, result in enumerate(first.column.results) if RESULTS.index(result) >= 2]
        most = checks[-1] - first.drm
        words += ": any roll is a NMC or worse" if most >= 12 else f": NMC or worse on {most} or less" * (most >= 2)
    parts.append(f"{words}.")
    if steady.on_armor:
        kills = [roll for roll, damage in enumerate(steady.on_armor) if damage in ("burning", "destroyed")]
        parts += [f"an Original {min(kills[-1], 12)} or less destroys the vehicle."] if kills and kills[-1] > 1 else []
    if steady.on_armor and not first and not (steady.on_vehicle and steady.on_vehicle.exposure):
        return [part for part in parts if not part.startswith("roll")] or parts
    if volley.trigger.may_cower and (after := cowered.blasts[0] if cowered.blasts else cowered.on_vehicle):
        column = after.column.firepower
        parts.append(f"doubles cower to the {column:g} column." if column else "doubles cower to no effect.")
    return parts
