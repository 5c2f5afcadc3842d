"""The odds of Random Selection, without trying every face for every candidate."""

from itertools import product
from math import comb

from hexspine.core.chances import Chances, Weights, merge_groups
from hexspine.core.dice import Faces, Group


def selection_weights(count: int, watched: tuple[bool, ...], typed: Faces) -> Weights:
    """The weights of what `Dice.select` returns, when the first candidates have already rolled `typed`.

    Everyone at or above some lowest face is picked. That face is the right one if at least `count` reach it and fewer
    pass it. The unwatched who have yet to roll are alike, so only their number is tried.
    """
    waiting = watched[len(typed) :]
    crowd = waiting.count(False)
    share = [Chances({True: n, False: crowd - n}) if 0 < n < crowd else n > 0 for n in range(crowd + 1)]
    weights: Weights = {}
    for lowest in range(1, 7):
        known = [face >= lowest for face in typed]
        room = count - sum(face > lowest for face in typed)
        for named in product((True, False), repeat=len(waiting) - crowd):
            for others in range(crowd + 1):
                picked = sum(named) + others
                if picked + sum(known) < count:
                    continue
                ways = sum(comb(picked, above) * (6 - lowest) ** above for above in range(room))
                ways *= comb(crowd, others) * (lowest - 1) ** (len(waiting) - picked)
                if ways:
                    flags = iter(named)
                    group = [*known, *(next(flags) if is_watched else share[others] for is_watched in waiting)]
                    seen = tuple(is_watched and flag for is_watched, flag in zip(watched, group, strict=True))
                    result = (seen, Group(group))  # type: ignore[arg-type, var-annotated]
                    weights[result] = weights.get(result, 0) + ways
    return merge_groups(weights)
