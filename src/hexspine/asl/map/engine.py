"""Turns the findings on a fan of lines into one line's story, or into all that a hex sees."""

import numpy as np

from hexspine.asl.map.hexes import Hex
from hexspine.asl.map.lines import TOO_HINDERED, Block, CloseCall, Conditions, Hindrance, Line, Spot
from hexspine.asl.map.model import Map
from hexspine.asl.map.obstacles import Findings, judge, worth_tracing
from hexspine.asl.map.survey import MARGIN, Survey
from hexspine.asl.map.tracing import Fan, pixel_at

_ASIDE = np.array([0, -MARGIN, MARGIN])
"""A line is a close call if moving it this many pixels would change the answer."""
_AT_ONCE = 128
"""Lines traced together. It bounds the memory that a large map takes."""
_HINDRANCE_RULES = {
    "brush": "B12.2",
    "orchard": "B14.2",
    "grain": "B15.2",
    "marsh": "B16.2",
    "crag": "B17.2",
    "graveyard": "B18.2",
}
_GROUND = {"B10.2": "the hill's own crest", "B10.23": "a crest line", "B11.21": "a cliff"}


class Engine:
    def __init__(self, board: Map) -> None:
        self._survey = Survey(board)

    def line(self, start: Spot, end: Spot, season: Conditions) -> Line:
        """Between two different hexes, without smoke. It lists every hex that hinders, though two be at one range."""
        survey = self._survey
        first, last = survey.index[start.hex], survey.index[end.hex]
        ends, levels = np.full(len(_ASIDE), last), np.full(len(_ASIDE), survey.grounds[last].level + end.floor)
        fan = Fan(first, survey.grounds[first].level + start.floor, ends, levels, _ASIDE)
        found = judge(survey, fan, season)
        line, patch, step = found.met
        stops = np.flatnonzero(found.blocked)
        stops = stops[np.argsort(step[stops], kind="stable")][::-1]
        first_stop = dict(zip(line[stops].tolist(), stops.tolist(), strict=True))
        block = self._block(fan, found, first_stop[0]) if 0 in first_stop else None
        close_call = None
        if 0 < len(first_stop) < len(_ASIDE):
            near = block or self._block(fan, found, first_stop[min(first_stop)])
            close_call = CloseCall(near.hex, near.what, near.pixel)
        hindrances = {each.hex: each for each in map(self._hindrance, patch[found.hinders & (line == 0)].tolist())}
        notes = self._notes(patch[line == 0].tolist())
        return Line(start.hex.range_to(end.hex), block, tuple(hindrances.values()), close_call, notes)

    def seen_from(self, start: Spot, season: Conditions) -> dict[Hex, int]:
        """Every other hex whose ground is in sight, without smoke."""
        survey = self._survey
        first = survey.index[start.hex]
        others = np.delete(np.arange(len(survey.places)), first)
        level = survey.grounds[first].level + start.floor
        hopeful = worth_tracing(survey, Fan(first, level, others, survey.level[others], np.zeros_like(others)))
        seen = {}
        for at in range(0, len(hopeful.ends), _AT_ONCE):
            fan = hopeful.only(slice(at, at + _AT_ONCE))
            found = judge(survey, fan, season)
            hindered = np.zeros((len(fan.ends), np.ptp(found.rank) + 1), bool)
            hindered[found.met.line[found.hinders], found.rank[found.hinders] - found.rank.min()] = True
            totals = hindered.sum(axis=1)
            totals[found.met.line[found.blocked]] = TOO_HINDERED
            for end, total in zip(fan.ends.tolist(), totals.tolist(), strict=True):
                if total < TOO_HINDERED:
                    seen[survey.places[end]] = total
        return seen

    def _block(self, fan: Fan, found: Findings, entry: int) -> Block:
        survey, patch = self._survey, found.met.patch[entry]
        rule = next(rule for rule, blocks in found.blocks.items() if blocks[entry])
        what = survey.features[patch].terrain or survey.features[patch].name
        if rule == "A6.3":
            sunken = [survey.grounds[end].depression for end in (fan.start, fan.ends[0]) if survey.sunken[end]]
            what = f"the bank of the {sunken[0]}"
        elif rule == "A6.2" and survey.solid[patch] == survey.ground[patch]:
            what = f"level {survey.ground[patch]} ground"
        pixel = pixel_at(survey, fan.start, fan.ends[0], int(found.met.step[entry]))
        return Block(survey.places[survey.owner[patch]], _GROUND.get(rule, what), rule, pixel)

    def _hindrance(self, patch: int) -> Hindrance:
        feature = self._survey.features[patch]
        rule = "B6.2" if feature.kind == "bridge" else _HINDRANCE_RULES.get(feature.terrain, "A6.7")
        return Hindrance(self._survey.places[self._survey.owner[patch]], feature.name, 1, rule)

    def _notes(self, patches: list[int]) -> tuple[str, ...]:
        survey = self._survey
        uncovered: dict[str, set[str]] = {}
        for patch, owner in zip(patches, survey.owner[patches].tolist(), strict=True):
            feature, ground = survey.features[patch], survey.grounds[owner]
            if name := ground.uncovered if feature.terrain else feature.name:
                uncovered.setdefault(name, set()).add(ground.name)
        return tuple(
            f"The line meets {name} in {', '.join(sorted(hexes))}, whose own rules are not covered. Check it yourselves."
            for name, hexes in sorted(uncovered.items())
        )
