"""The question `stargrunt.anti-vehicle`."""

from functools import partial
from operator import attrgetter
from typing import Annotated, Any, Literal

from pydantic import Field

from hexspine.core.dice import Roll
from hexspine.core.errors import ForbiddenError, MalformedError
from hexspine.core.record import Spelled
from hexspine.core.ruling import YES_NO, Fact, Odds, Remarks, Ruling, Trial, chance, percent, settled, yes_no
from hexspine.core.tally import Worked
from hexspine.core.words import listed
from hexspine.stargrunt.aiming import Aim, Shooting, take_cover
from hexspine.stargrunt.book import HOUSE, Book, Row
from hexspine.stargrunt.card import SOFT_SKIN, armor_die
from hexspine.stargrunt.design import Design, GivenDesign
from hexspine.stargrunt.fire import BURST_FACTS, radius_of
from hexspine.stargrunt.fittings import armor_class, as_built
from hexspine.stargrunt.ladder import COVER_SHIFTS, HIGHEST, LOWEST, QUALITY_DICE, Die, Grade, OneDie, Quality, Shifted
from hexspine.stargrunt.squad import LOSSES, losses_in_brief
from hexspine.stargrunt.wrecking import FATES, HITS, Hull, pepper, shell_vehicle, shoot

MOST_ABOARD = 50

Numbers = dict[str, Worked[Any]]


class AntiVehicle(Shooting):
    """Fire at a vehicle, by a gun, a guided missile, a support weapon or small arms."""

    first_fields = ("weapon", "vehicle", "range", "quality", "face", "cover")
    essential = frozenset({"weapon", "quality", "firer", "support"})

    vehicle: GivenDesign = Field(description="The target: a saved design, or a table such as { size = 3, armor = 2 }")
    face: Annotated[Literal["front", "side", "rear", "top"], Spelled()] = Field("front", description="What is struck")
    guidance: Grade = Field("basic", description="That of a guided missile")
    systems_hit: bool = Field(False, description="The target's systems are out, and its ECM, PDS and APFC with them")
    occupants: int | None = Field(
        None, ge=0, le=MOST_ABOARD, description="The men aboard (the design's crew and passengers)"
    )
    occupant_armor: OneDie = Field(6, description="Their armor die (D6)")
    target_quality: Quality | None = Field(None, description="Their quality; give it for their test to bail out")
    leadership: int = Field(2, ge=1, le=3, description="Their leader's value")

    def ruling(self, rules: Book) -> Ruling:
        aim = Aim(self, rules)
        remarks, weapon = aim.remarks, aim.weapon
        design, aboard = as_built(self.vehicle, rules)
        if self.systems_hit:
            jams = weapon.kind == "missile" and (design.ecm, design.pds) != ("none", "none")
            if jams or (weapon.name == "IAVR" and design.apfc):
                design = design.model_copy(update={"ecm": "none", "pds": "none", "apfc": 0})
                remarks.note("Our reading: a systems hit puts out ECM, PDS and APFC.")
        if design.armor > design.size:
            remarks.note("No legal design has more armor than its size class (SG p.30); it is taken as given.")
        if "armor" not in design.model_fields_set:
            remarks.assume("the vehicle is a soft-skin")
        burst = self._burst_row(aim)
        impact = self._arm(aim, design, burst)
        face = "top" if burst else self.face
        if face == "front" and "face" not in self.model_fields_set and design.armor > 1:
            remarks.assume("the front is struck")
        armor = armor_against(design, face, self.cover, impact, rules, remarks)
        self._note_idle(aim, face)
        numbers: Numbers = {"pool": aim.pool}
        defense = self._defense(aim, design, burst is not None, numbers)
        numbers |= {"impact": impact, "armor": armor}
        hull = self._hull(aim, design, aboard, impact, armor)
        facts = [
            Fact("hit", "Hit", attrgetter("hit"), HITS),
            Fact("vehicle", design.title.capitalize(), attrgetter("vehicle"), FATES),
            *(LOSSES if hull.occupants else ()),
        ]
        if hull.nerve:
            facts.append(Fact("bails_out", "They bail out", lambda hit: yes_no(hit.bails_out), YES_NO))
        if burst:
            numbers["radius"] = radius = radius_of(burst, aim)
            trial = Trial(shell_vehicle, (aim.pool.faces[0], defense.faces[0], radius.total, hull), facts + BURST_FACTS)
        elif self._is_light(aim):
            can_pierce = armor.total.times == 1
            remarks.note(
                f"Small arms and SAWs suppress on any hit{', and cannot pierce this armor' * (not can_pierce)}."
            )
            trial = Trial(pepper, (aim.pool.roll, defense, can_pierce, hull), facts)
        else:
            trial = Trial(shoot, (aim.pool.roll, defense, hull), facts)
        title = f"{weapon} at the {face} of a {design.title}" + (
            f', range {self.range:g}"' if self.range is not None else ""
        )
        return Ruling(title, remarks, numbers, [trial], partial(_headline, rules.opening, numbers, defense))

    def _note_idle(self, aim: Aim, face: str) -> None:
        """Own up to what was typed in the target's table and plays no part. A named design says more than is needed."""
        design = self.vehicle
        if design.name:
            return
        unused = {"quality": True, "fire_control": True, "guidance": True, "crew": self.occupants is not None}
        unused |= {"open_topped": face != "top", "mobility": self._is_light(aim)}
        if idle := [name for name, is_idle in unused.items() if is_idle and name in design.model_fields_set]:
            hint = " For the test to bail out, give target_quality." * ("quality" in idle and not self.target_quality)
            aim.remarks.note(f"Of the vehicle's table, this made no difference here: {listed(idle)}.{hint}")

    def _is_light(self, aim: Aim) -> bool:
        weapon = aim.weapon
        return weapon.kind == "small arm" or (
            weapon.kind == "support" and not aim.book.figures.support[weapon.name].anti_vehicle
        )

    def _burst_row(self, aim: Aim) -> Row | None:
        """A gun with no impact of its own against vehicles attacks them only with its burst."""
        weapon, book = aim.weapon, aim.book
        if weapon.kind != "gun" or book.figures.weapons[weapon.name].impact:
            return None
        row = book.row(weapon.name, weapon.size)
        if not row or not row.radius:
            raise ForbiddenError(f"the {book.name} rules give the {weapon.name} no impact against vehicles", "SG p.29")
        aim.remarks.note(
            f"Our reading: a {weapon.name} always bursts, for a minor top hit on a vehicle whose middle is under it."
        )
        return row

    def _arm(self, aim: Aim, design: Design, burst: Row | None) -> Shifted:
        """Fill the pool, and give the impact of a minor hit."""
        weapon, figures = aim.weapon, aim.book.figures
        if burst:
            return aim.row_impact(burst)
        if weapon.kind == "small arm":
            aim.add_small_arms()
            pattern = figures.small_arms[weapon.name].impact
        elif weapon.kind == "support":
            aim.add_support(weapon.name)
            pattern = figures.support[weapon.name].impact
        elif weapon.kind == "missile":
            aim.add_grade("guidance", "SG p.40")
            pattern = figures.missiles[weapon.name].impact
        else:
            aim.add_grade("fire_control", "SG p.37")
            pattern = figures.weapons[weapon.name].impact  # type: ignore[assignment]
        rule = "SG p.29" if weapon.kind in ("gun", "missile") else "SG p.34"
        impact = Shifted("Impact", pattern.at(weapon.size), str(weapon), rule)
        if design.apfc and weapon.name == "IAVR" and figures.apfc:
            impact.shift(-figures.apfc.iavr_shift, "the vehicle's APFC", HOUSE)
        elif design.apfc and not design.fit:
            aim.remarks.note("APFC makes no difference here: it lowers only an IAVR's impact, and is a house rule.")
        return impact

    def _defense(self, aim: Aim, design: Design, bursts: bool, numbers: Numbers) -> Roll:
        figures = aim.book.figures
        if aim.weapon.kind != "missile":
            if (design.ecm != "none" or design.pds != "none") and not (design.fit or design.name):
                aim.remarks.note("ECM and PDS make no difference here: they are rolled only against guided missiles.")
            if bursts and self.cover != "none":
                aim.book.note("burst_cover", aim.remarks)
            cover = "none" if bursts and not aim.book.options.burst_cover else self.cover
            numbers["defense"] = die = aim.range_die(1 if bursts else design.size, cover, bursts=bursts)
            return Roll("Range die", (die.total.faces,))
        label = "no ECM" if design.ecm == "none" else f"{design.ecm} ECM"
        numbers["defense"] = ecm = Shifted("ECM die", Die(figures.grades[design.ecm]), label, "SG p.40")
        ecm.shift(self.cover != "none", "cover", "SG p.40")
        if design.pds not in figures.pds:
            if design.pds != "none":
                aim.remarks.note(f"PDS makes no difference here: it is not in the {aim.book.name} rules.")
            return Roll("ECM", (ecm.total.faces,))
        numbers["pds"] = pds = Shifted("PDS die", Die(figures.pds[design.pds].die), f"{design.pds} PDS", HOUSE)
        aim.remarks.note("Our reading: the higher of the ECM and PDS dice counts.")
        return Roll("ECM and PDS", (ecm.total.faces, pds.total.faces))

    def _hull(self, aim: Aim, design: Design, aboard: int, impact: Shifted, armor: Shifted) -> Hull:
        if "mobility" not in design.model_fields_set and not self._is_light(aim):
            aim.remarks.assume("it runs on tracks")
        occupants = aboard if self.occupants is None else self.occupants
        if occupants > MOST_ABOARD:
            raise MalformedError(f"vehicle: has more than the limit of {MOST_ABOARD} men aboard")
        if occupants and "occupant_armor" not in self.model_fields_set:
            aim.remarks.assume(f"{occupants} men are aboard, in D6 armor")
        elif not occupants and self.occupants is None:
            aim.remarks.assume("nobody aboard is counted (give occupants)")
        if occupants and not self._is_light(aim) and (aim.weapon.kind == "support" or aim.weapon.name == "GMS/P"):
            aim.remarks.note(f"Our reading: the {aim.weapon} counts as size 1 for those aboard.")
        if self.target_quality and "leadership" not in self.model_fields_set:
            aim.remarks.assume("those aboard are led by a 2")
        nerve = (QUALITY_DICE[self.target_quality], self.leadership) if self.target_quality else None
        running_gear = suspension_of(design, aim.book)
        worn = self.occupant_armor if occupants else 0
        return Hull(impact.total, armor.total, running_gear, aim.weapon.size, occupants, worn, nerve)


def armor_against(design: Design, face: str, cover: str, impact: Shifted, book: Book, remarks: Remarks) -> Shifted:
    """Cover that does not fit on it lowers the impact."""
    rating = armor_class(design, face)
    armor = Shifted("Armor", armor_die(rating), f"class {rating} at the {face}" if rating else "soft-skin", "SG p.38")
    if face == "top" and design.open_topped:
        armor.become(SOFT_SKIN, "open-topped", "SG p.31")
    if cover != "none":
        if armor.total.faces < HIGHEST or (book.options.cover_shift == "open" and impact.total.faces > LOWEST):
            book.note("vehicle_cover", remarks)
        if book.options.vehicle_cover:
            take_cover(impact, armor, COVER_SHIFTS[cover], "cover", book, remarks)
    return armor


def suspension_of(design: Design, book: Book) -> Die | None:
    faces = book.figures.suspension.get(design.mobility)
    return Die(faces) if faces else None


def _headline(opening: str, numbers: Numbers, defense: Roll, odds: Odds, started: bool) -> list[str]:
    if started and (hit := settled(odds, "hit")):
        lines = [f"{opening} a {hit}{' hit' * (hit != 'miss')}."]
    else:
        against = " and ".join(f"D{faces}" for faces in defense.faces)
        against = f"the higher of {against}" if len(defense.faces) > 1 else f"a {against}"
        hits = percent(chance(odds, "hit", "minor", "major"))
        lines = [f"{opening} roll {numbers['pool'].total} against {against}. Chance of a hit {hits}."]
    if fate := settled(odds, "vehicle"):
        lines.append("The vehicle has a systems hit." if fate == "systems" else f"The vehicle is {fate}.")
    else:
        lines.append(
            f"Impact {numbers['impact'].total} against armor {numbers['armor'].total}. "
            f"Disabled or destroyed {percent(chance(odds, 'vehicle', 'disabled', 'destroyed'))}."
        )
    return [*lines, f"Aboard: {losses_in_brief(odds)}"] if "casualties" in odds else lines
