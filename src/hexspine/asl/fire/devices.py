"""The plan of an attack by one of the other things in the IFT's header: charges, mines, HEAT, HE and the like."""

from typing import NamedTuple

from hexspine.asl.charts import Column, from_each
from hexspine.asl.cover import cover_of, gunshield_of
from hexspine.asl.fire import armor
from hexspine.asl.fire.firers import FIRES_ALONE, Source
from hexspine.asl.fire.plan import Numbers, Plan, add_columns, breakdown_number, column_of
from hexspine.asl.fire.procedure import Effect, Volley
from hexspine.asl.fire.ranks import Ranks
from hexspine.asl.fire.upkeep import Trigger
from hexspine.asl.firepower import multiplied, residual_firepower, target_factors
from hexspine.asl.location import Blast, VehicleBlast
from hexspine.asl.modifiers import add_exposure, add_handicaps, add_movement, as_the_players_rule, check_line_of_sight
from hexspine.asl.ordnance.handling import MARKERS
from hexspine.asl.ordnance.shelling import HEAVY_PAYLOAD_STEP
from hexspine.asl.rolls import IFT
from hexspine.asl.small_arms import Reading, read_against
from hexspine.asl.targets import Location, Target
from hexspine.asl.vehicles.blasts import armor_drm, crew_exposure, faces_with_no_armor
from hexspine.core.dice import Roll
from hexspine.core.errors import ForbiddenError, MalformedError
from hexspine.core.tally import Amount, Tally

BACKBLAST = Roll("Backblast", (6,))
HEAVIEST_COLUMN_MM = 200
HEAVY_PAYLOAD_MM = 50


class Device(NamedTuple):
    rule: str
    heeds: str
    """What bears on it, of: terrain, hexside, hindrance, movement, concealment, firer."""
    remark: str = ""


_HEAT = Device("C8.31", "", "This is the effect of a hit, whose modifiers went on the To Hit roll: ask asl.shot.")
DEVICES = {
    "DC": Device("A23.1", "terrain concealment firer"),
    "thrown DC": Device(
        "A23.6",
        "terrain hexside movement concealment firer",
        "A thrown DC also attacks the thrower's Location, on a DR of its own at +3 (A23.6): ask with drm 3 for that.",
    ),
    "set DC": Device("A23.71", "concealment", "The NTC that a set DC needs is taken as passed (A23.72)."),
    "A-P mines": Device("B28.41", "", "Mines attack a unit both as it enters the hex and as it leaves (B28.41)."),
    "A-T mines": Device("B28.52", ""),
    "backblast": Device("C13.81", "", "Backblast is read on one die, against everyone in the firer's Location."),
    "sN": Device("D13.34", "terrain movement concealment", "A DR above its usage number is no attack (D13.34)."),
    "canister": Device("C8.4", "terrain hexside hindrance movement concealment firer", "Its supply is in asl.shot."),
    "residual": Device("A8.22", "terrain hindrance movement", "Only smoke in the hex itself hinders Residual FP."),
    **dict.fromkeys(("PF", "PFk", "BAZ", "PSK", "PIAT"), _HEAT),
}


def device_of(ranks: Ranks) -> str | None:
    carried = (source.name for source in ranks.sources if source.name in FIRES_ALONE and source.name != "FT")
    return ranks.attack.weapon or next(carried, None)


def plan_device(name: str, ranks: Ranks, location: Location) -> Plan:
    attack, charts, remarks = ranks.attack, ranks.charts, ranks.remarks
    _check(name, ranks, location)
    if name == "HE":
        return _plan_barrage(ranks, location)
    device = DEVICES[name]
    heeds = device.heeds.split()
    if device.remark:
        remarks.note(device.remark)
    seen = attack if "hexside" in heeds else attack.model_copy(update={"hexside": None, "height": 0})
    if name == "residual":
        seen = seen.model_copy(update={"phase": "DFF"})
    hindrance = attack.hindrance * ("hindrance" in heeds)
    check_line_of_sight(hindrance * (name != "residual"))
    words = ranks.words.union(*(listed.words for listed in attack.firers))
    own = _own_drm(name, ranks, words)
    vehicle = location.vehicle
    armored = vehicle if vehicle and not faces_with_no_armor(vehicle, attack) else None
    reading = read_against(
        *(seen, location, lambda _: own, hindrance, charts, remarks),
        ignores_cover="terrain" not in heeds,
        ignores_movement="movement" not in heeds,
        harms_armor="DC" in name or "mines" in name,
    )
    firepowers = {target: _firepower(name, ranks, target) for target in reading.drms}
    columns = {target: column_of(ranks, firepower.total) for target, firepower in firepowers.items()}
    numbers: Numbers = {}
    location.add_numbers(numbers, "firepower", firepowers)
    add_columns(numbers, location, firepowers, columns)
    location.add_numbers(numbers, "drm", reading.drms)
    effect = _effect(name, reading, location, columns)
    volley = Volley((effect,) * 4, roll=BACKBLAST if name == "backblast" else IFT)

    if "mines" in name and vehicle:
        volley = _mined(name, volley, ranks, location, reading, columns[location.targets[0]])
    elif "DC" in name:
        volley = volley._replace(dud=_dud_number(ranks, numbers))
        if armored:
            charge, more = armor.charge(name == "thrown DC", words, armored, attack, charts, remarks)
            halved = {target: charts.column(firepower.total / 2) for target, firepower in firepowers.items()}
            botched = _effect(name, reading, location, halved)._replace(on_vehicle=None)
            volley = volley._replace(effects=(effect, effect, botched, botched), charge=charge)
            numbers |= more
    if attack.is_first_fire and name in ("thrown DC", "set DC", "canister"):
        numbers["residual"] = residual_firepower(columns[location.targets[-1]], hindrance, charts)
    if name in ("thrown DC", "canister") or device is _HEAT:
        volley = volley._replace(trigger=Trigger(marker=MARKERS[attack.phase]))
    return Plan(volley, numbers)


def _check(name: str, ranks: Ranks, location: Location) -> None:
    attack = ranks.attack
    if DEVICES.get(name) is _HEAT and location.vehicle:
        raise MalformedError(f"firers: a {name} needs To Hit and To Kill rolls at a vehicle. Ask asl.shot, gun {name}.")
    if attack.firers and "DC" not in name and DEVICES.get(name) is not _HEAT:
        raise MalformedError(f"firers: no unit takes part in an attack by {name}")
    for applies, reason, rule in (
        (name == "A-T mines" and not location.vehicle, "A-T mines attack only vehicles", "B28.5"),
        (name == "A-T mines" and attack.firepower not in range(1, 6), "A-T mines come in 1 to 5 factors", "B28.5"),
        (name == "A-P mines" and attack.firepower not in (6, 8, 12), "a minefield has 6, 8 or 12 factors", "B28.1"),
        (name == "residual" and attack.firepower not in (1, 2, 4, 6, 8, 12), "no such Residual FP exists", "A8.2"),
        (name in ("DC", "thrown DC") and (attack.range or 0) > 1, "a DC reaches the next hex at most", "A23.3"),
        (name in ("DC", "thrown DC") and "pinned" in ranks.words, "a pinned unit cannot use a DC", "A7.81"),
        (name == "sN" and attack.range, "a close-defense weapon attacks only in its own hex", "D13.34"),
        (name == "canister" and not 0 < (attack.range or 0) <= 7, "canister has a range of 1 to 7", "C8.4"),
        (attack.leader and name != "canister", f"leadership does not apply to the effect of {name}", "A7.531"),
    ):
        if applies:
            raise ForbiddenError(reason, rule)


def _own_drm(name: str, ranks: Ranks, words: frozenset[str]) -> Tally:
    attack = ranks.attack
    drm = Tally("", "")
    if "firer" in DEVICES[name].heeds:
        add_handicaps(drm, words if name == "canister" else words & {"CX"}, attack.overstacked * (name == "canister"))
    if name == "thrown DC":
        drm.add(2, "thrown", "A23.6").add(int(attack.is_advancing_fire), "thrown in the AFPh", "A23.62")
        drm.add(int("non-stopped" in words or "mounted" in words), "thrown on the move", "A23.6")
    return drm.add(-3 * (name == "set DC"), "a set DC", "A23.71").add(attack.leader or 0, "armor leader", "D3.44")


def _firepower(name: str, ranks: Ranks, target: Target) -> Amount:
    attack, device = ranks.attack, DEVICES[name]
    chart = ranks.charts.data["weapons"]["firepower"]
    if name == "canister":
        base = from_each(ranks.charts.ift["canister"], attack.caliber or 0) or 0
    else:
        base = chart.get({"thrown DC": "DC", "A-T mines": "A-T mine"}.get(name, name), attack.firepower)
    firepower = Amount("Firepower", device.rule).add(base, name, device.rule)
    if name == "canister" and attack.range == 1:
        firepower.times(0.5, "the hex next to the firer", "C8.41")
    return multiplied(firepower, target_factors(attack, target.concealed) if "concealment" in device.heeds else [])


def _effect(name: str, reading: Reading, location: Location, columns: dict[Target, Column]) -> Effect:
    blasts: list[Blast | None] = [*reading.blasts(location, columns.__getitem__)]
    if "DC" in name or DEVICES[name] is _HEAT:
        blasts = [blast and blast._replace(on_gun="HE") for blast in blasts]
    if name == "A-T mines":
        blasts = [None] * len(blasts)
    elif name in ("PF", "PFk"):
        blasts[1:] = [None] * len(blasts[1:])
    return Effect(reading.on_vehicle(location, columns.__getitem__), tuple(blasts))


def _mined(name: str, volley: Volley, ranks: Ranks, location: Location, reading: Reading, column: Column) -> Volley:
    """Mines come from below, so an exposed crew is no worse off than any other."""
    vehicle, drm = location.vehicle, reading.drms[location.targets[0]]
    assert vehicle
    harm, line = None, "immune"
    if name == "A-T mines":
        harm = armor.anti_tank_mine(vehicle, column, drm, ranks.charts)
        volley = volley._replace(mine_factors=int(ranks.attack.firepower or 0))
    elif armor.weakest_hull(vehicle):
        harm = armor.anti_personnel_mines(column, drm.total)
    else:
        line = "star"
    ranks.remarks.note("What mines do to a vehicle's Passengers, Riders and surviving crew is not covered (B28.43).")
    blast = VehicleBlast("star" if line == "star" else "immune", column, drm.total, False, None)
    return volley._replace(effects=(Effect(blast, volley.effects[0].blasts, harm),) * 4)


def _dud_number(ranks: Ranks, numbers: Numbers) -> int:
    attack = ranks.attack
    charge = next((source for source in ranks.sources if source.name == "DC"), None)
    if charge is None:
        row = ranks.charts.data["weapons"]["carried"]["DC"]
        charge = Source("", "DC", 0, 0, ranks.post, ranks.user, attack.firer, breakdown=row["breakdown"])
    numbers["breakdown"] = number = breakdown_number(ranks, charge)
    return number.total


def _plan_barrage(ranks: Ranks, location: Location) -> Plan:
    """HE that needs no To Hit roll: a barrage or a bomb (C1.5, C.7, C3.71)."""
    attack, charts, remarks = ranks.attack, ranks.charts, ranks.remarks
    millimeters = attack.caliber or 0
    remarks.assume("this is Indirect Fire, such as OBA, so TEM applies to the roll (a Gun's shot is asl.shot)")
    firepower = Amount("Firepower", "C.6").add(charts.he_firepower(millimeters), f"{millimeters}mm HE", "C.6")
    payload = Tally("", "").add(
        -(max(0, millimeters - HEAVIEST_COLUMN_MM) // HEAVY_PAYLOAD_MM), "heavy payload: per 50mm over 200", "C.7"
    )
    if attack.critical:
        firepower.times(2, "Critical Hit", "C3.71")
        excess = max(0, int(firepower.total - charts.columns[-1].firepower))
        payload.add(-(excess // HEAVY_PAYLOAD_STEP), "heavy payload: per 8 FP over 36", "C.7")
        if len(location.targets) > 1:
            remarks.note("A Critical Hit falls only on those whom Random Selection picks (C3.74): list just them.")
    else:
        remarks.note("An Original 2 by OBA is a Critical Hit (C1.53), which these odds leave out: give critical.")
        if attack.terrain == "marsh" or "fording" in attack.target:
            firepower.times(0.5, "HE into marsh" if attack.terrain == "marsh" else "HE at fording troops", "C3.53")
            payload = Tally("", "").add(-(-payload.total // 2), "half of its heavy payload", "C.7")
    column = column_of(ranks, firepower.total)
    drms: dict[Target, Tally] = {}
    blasts: dict[Target, Blast] = {}
    on_vehicle = None
    for target in dict.fromkeys(location.targets):
        cover = cover_of(target, attack, location, charts, remarks, indirect=True)
        drm = drms[target] = Tally("IFT DRM", "A7.3").include(payload)
        dug_in = cover.label in ("foxhole", "trench")
        vehicle = location.vehicle if target.kind == "vehicle" else None
        if not attack.critical:
            drm.add(4 if dug_in else cover.tem, cover.label, cover.rule)
        elif not (vehicle and vehicle.is_armored):
            drm.add(-cover.tem, f"{cover.label}, reversed by the Critical Hit", "C3.71")
        drm.add(-cover.air_burst, "air bursts", "B13.3")
        if vehicle:
            exposure = crew_exposure(vehicle, attack, column, remarks, drm=payload.total, lowered=cover.air_burst)
            is_soft = not vehicle.is_armored or cover.air_burst
            if not is_soft:
                armor_drm(vehicle, drm)
            total = as_the_players_rule(drm, attack).total
            on_vehicle = VehicleBlast("star" if is_soft else "armor", column, total, False, exposure)
            continue
        add_movement(drm, target, attack, cover, 0)
        add_exposure(drm, attack)
        drm.add(-target.flamethrowers, "the target has a flamethrower", "A22.4")
        shield = max(0, gunshield_of(attack, location, remarks, True) - cover.tem) if target.kind == "gun" else 0
        total = as_the_players_rule(drm, attack).total
        blasts[target] = Blast(column, total, shield, "critical" if attack.critical else "HE")
    numbers: Numbers = {"firepower": firepower}
    add_columns(numbers, location, {location.targets[0]: firepower}, {location.targets[0]: column})
    location.add_numbers(numbers, "drm", drms)
    effect = Effect(on_vehicle, tuple(blasts[slot] for slot in location.slots))
    return Plan(Volley((effect,) * 4, Trigger(locates=bool(on_vehicle and on_vehicle.line == "armor"))), numbers)
