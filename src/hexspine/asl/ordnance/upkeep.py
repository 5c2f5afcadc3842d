"""What the Original DR of a shot does to the gun that fires it."""

from typing import NamedTuple

from hexspine.core.dice import Faces

NEVER = 99


class Handling(NamedTuple):
    """The thresholds. All but `rate_of_fire` are compared with the Original DR."""

    rate_of_fire: int
    malfunction: int
    destruction: int
    low_ammo: int
    depletion: int
    marker: str
    crew_morale: int
    """In OVR Prevention the roll is also the crew's morale check (C5.64)."""
    mishap: int = NEVER
    """A Panzerfaust misses, and its firer suffers Casualty Reduction (C13.36)."""
    backblast: tuple[str, ...] = ()
    """In Desperation, the IFT result on the firer's Location for each face of the colored die (C13.81)."""


class Upkeep(NamedTuple):
    ammo: str
    """`remains`, `last` or `none`."""
    keeps_rof: bool
    gun: str
    low_ammo: bool
    marker: str
    firer: str
    may_reload: bool = False
    """No shot took place, so another kind of round may be tried (C8.9)."""
    backblast: str = "none"

    @property
    def goes_off(self) -> bool:
        return self.ammo != "none" and self.firer in ("unharmed", "reduced")


def read_upkeep(faces: Faces, handling: Handling) -> Upkeep:
    rate, malfunction, destruction, low_ammo, depletion, marker, morale, mishap, backblast = handling
    original = faces[0] + faces[1]
    gun = "destroyed" if original >= destruction else "malfunctioned" if original >= malfunction else "working"
    runs_low = gun == "working" and original >= low_ammo
    ammo = "remains" if original < depletion else "last" if original == depletion else "none"
    firer = (
        "unharmed"
        if original < morale
        else "pinned"
        if original == morale
        else "broken"
        if original < 12
        else "eliminated"
    )
    if original >= mishap:
        firer = "reduced"
    if ammo == "none" and gun == "working" and not runs_low and firer == "unharmed":
        return Upkeep(ammo, rate > 0, gun, False, "none", firer, may_reload=True)
    keeps_rof = faces[0] <= rate and gun == "working" and firer == "unharmed"
    blast = backblast[faces[0] - 1] if backblast and ammo != "none" else "none"
    return Upkeep(ammo, keeps_rof, gun, runs_low, "none" if keeps_rof else marker, firer, False, blast)


def counter_for(marker: str) -> str:
    return marker.replace("-", " ").title()


def upkeep_in_words(faces: Faces, upkeep: Upkeep, handling: Handling, ammo: str) -> str:
    original = sum(faces)
    lines = []
    if upkeep.ammo == "none":
        lines.append(
            f"{original} is over the Depletion Number {handling.depletion}: there is no {ammo}, now or later (C8.9)"
        )
    elif upkeep.ammo == "last":
        lines.append(f"{original} equals the Depletion Number: that was the last {ammo} (C8.9)")
    if handling.backblast and upkeep.ammo != "none":
        result = upkeep.backblast.replace("none", "no effect")
        lines.append(f"backblast, by colored {faces[0]} on the 1 column: {result} in the firer's Location (C13.81)")
    if upkeep.firer == "reduced":
        lines.append(f"an Original {original} is a miss, and the firer suffers Casualty Reduction (C13.36)")
    elif upkeep.firer != "unharmed":
        lines.append(f"as a morale check it leaves the crew {upkeep.firer}, so the shot is void (C5.64)")
    if upkeep.gun != "working":
        fate = (
            "malfunctions; flip it or mark it so (C2.28)"
            if upkeep.gun == "malfunctioned"
            else "is out of action for good (A.11)"
        )
        lines.append(f"an Original {original}: the gun {fate}")
    if upkeep.low_ammo:
        lines.append(f"an Original {original}: place a Low Ammo counter (D3.71)")
    if upkeep.may_reload:
        lines.append("it has not fired, and may try another round or do something else")
    elif upkeep.keeps_rof:
        lines.append(f"colored {faces[0]} keeps ROF {handling.rate_of_fire}: it may fire again (C2.24)")
    elif handling.mishap != NEVER:
        lines.append("the PF is spent, and counts as its unit's use of a support weapon (C13.31)")
    elif upkeep.gun != "destroyed":
        why = (
            f"colored {faces[0]} loses ROF {handling.rate_of_fire}"
            if faces[0] > handling.rate_of_fire > 0
            else "no ROF"
        )
        lines.append(f"{why}: mark it {counter_for(upkeep.marker)} (C2.24)")
    return "\n".join(lines)
