"""What flame, demolition charges and mines do to an AFV (C7.34, B28.4-.5)."""

from typing import NamedTuple

from hexspine.asl.attack import Attack
from hexspine.asl.charts import Charts, Column, from_each
from hexspine.asl.location import total_and_turret
from hexspine.asl.ordnance.piercing import Plate, damage_of
from hexspine.asl.pieces.model import Facing, Vehicle
from hexspine.asl.rolls import DR
from hexspine.asl.targets import is_exposed
from hexspine.asl.vehicles.damage import Damage
from hexspine.core.dice import Dice, Roll
from hexspine.core.ruling import Remarks
from hexspine.core.tally import Tally

POSITION = Roll("DC position", DR)
FACINGS: tuple[Facing, ...] = ("front", "side", "rear")
ORIGINALS = range(13)

Harm = tuple[Damage, ...]
"""The damage that each Original DR does, by its total."""


class Charge(NamedTuple):
    """A demolition charge against an AFV, by how well it is positioned."""

    drm: int
    best: Harm
    on_hull: Harm
    on_turret: Harm


def flame(
    name: str, halved: bool, vehicle: Vehicle, attack: Attack, charts: Charts, remarks: Remarks
) -> tuple[Harm, Tally]:
    """A flamethrower or a Molotov, to which armor is no bar."""
    basic = charts.data["weapons"]["to_kill"][name]
    number = Tally("To Kill number", "C7.34").start(basic, name, "C7.34")
    number.add(-(basic // 2) * halved, "halved at long range", "C7.344")
    if vehicle.open_topped:
        number.add(2, "open-topped", "C7.344")
    else:
        number.add(int(is_exposed(vehicle, attack.target, remarks)), "its crew is exposed", "C7.344")
    number.add(int(attack.target_facing == "rear"), "the rear", "C7.21")
    if name == "MOL":
        number.add(-2 * attack.target_moves, "a moving target", "A22.612")
        number.add((1 + vehicle.open_topped) * (attack.height < 0), "thrown from above", "C7.22")
    kill = number.total
    return tuple("burning" if roll < kill else "destroyed" if roll == kill else "none" for roll in ORIGINALS), number


def _aerial_armor(armor: int, charts: Charts) -> int:
    return int(from_each(charts.data["weapons"]["aerial_armor"], armor) or 0)


def weakest_hull(vehicle: Vehicle) -> int:
    return min(vehicle.hull_armor(facing) or 0 for facing in FACINGS)


def charge(
    thrown: bool, words: frozenset[str], vehicle: Vehicle, attack: Attack, charts: Charts, remarks: Remarks
) -> tuple[Charge, dict[str, Tally]]:
    facing = attack.target_facing
    drm = Tally("DC position DRM", "C7.346")
    drm.add(2 * (attack.target_is_under_way or "concealed" in attack.target), "not stopped, or concealed", "C7.346")
    drm.add(2 * thrown, "thrown", "C7.346").add(int(thrown and "non-stopped" in words), "on the move", "C7.346")
    drm.add(int(thrown and attack.is_advancing_fire), "thrown in the AFPh", "C7.346")
    drm.add(int("CX" in words), "CX", "C7.346")
    drm.add({"front": 1, "side": 0, "rear": -1}[facing], f"through the {facing}", "C7.346")
    drm.add(int(is_exposed(vehicle, attack.target, remarks)), "its crew is exposed", "C7.346")
    drm.add(-2 * vehicle.open_topped, "open-topped", "C7.346")
    remarks.note("Against an AFV that is immobile, or in Bypass, the DC position DR has a further -1 (C7.346).")
    basic = charts.data["weapons"]["to_kill"]["DC"]
    weakest = min(weakest_hull(vehicle), *(vehicle.turret_armor(each) or 0 for each in FACINGS))
    numbers = {"position_drm": drm}
    harms = []
    for name, title, armor in (
        ("to_kill_best", "well placed", _aerial_armor(weakest, charts)),
        ("to_kill_hull", "hull", vehicle.hull_armor(facing) or 0),
        ("to_kill_turret", "turret", vehicle.turret_armor(attack.target_turret_facing or facing) or 0),
    ):
        number = numbers[name] = Tally(f"To Kill number, {title}", "C7.34").start(basic, "DC", "C7.34")
        number.add(int(facing == "rear"), "the rear", "C7.21").add(-armor, "its armor", "C7.11")
        plate = Plate(number.total, None, "HE", title == "turret", vehicle.burns_easily, False, None)
        harms.append(tuple(damage_of(roll, number.total, plate) for roll in ORIGINALS))
    return Charge(drm.total, *harms), numbers


def position(dice: Dice, charge: Charge) -> tuple[bool, Harm | None]:
    """Whether the charge is so badly placed as to be Area Fire, and what it can do to the AFV."""
    dice.prompt("well placed on {} or less, and harms the AFV on up to {} (C7.346)", 5 - charge.drm, 8 - charge.drm)
    original, turret = dice.read(POSITION, total_and_turret)
    final = original + charge.drm
    if final <= 5:
        dice.tell("Final DR {}: it is well placed, and meets only the Aerial AF (C7.346)", final)
        return False, charge.best
    if final <= 8:
        dice.tell("Final DR {}: it is placed on the {} (C7.346)", final, "turret" if turret else "hull")
        return False, charge.on_turret if turret else charge.on_hull
    dice.tell("Final DR {}: it cannot harm the AFV{} (C7.346)", final, ", and is Area Fire" * (final >= 12))
    return final >= 12, None


def anti_personnel_mines(column: Column, drm: int) -> Harm:
    """B28.42."""
    return tuple("immobilized" if "KIA" in column.result(roll + drm) else "none" for roll in ORIGINALS)


def anti_tank_mine(vehicle: Vehicle, column: Column, drm: Tally, charts: Charts) -> Harm:
    """B28.52. It adds the hull's part to `drm`."""
    if not weakest_hull(vehicle):
        return tuple("burning" if roll + drm.total <= 6 else "destroyed" for roll in ORIGINALS)
    drm.add(_aerial_armor(weakest_hull(vehicle), charts), "the Aerial AF of its weakest hull armor", "B28.52")
    kills = [int(result[:-3]) if "KIA" in (result := column.result(roll + drm.total)) else 0 for roll in ORIGINALS]
    return tuple("burning" if kill >= 4 else "destroyed" if kill else "immobilized" for kill in kills)
