"""Two games of ASL that differ in one secret are played alike, and must look alike until it is revealed.

`python -m tests.games.twins --games 100` runs it at length.
"""

import argparse
from random import Random

from hexspine.core.cup import Cup, TellingCup
from hexspine.play.players import RandomPlayer
from hexspine.play.scenarios import find_scenario
from tests.games.suite import listing, refusal


def set_up(scenario, seed):
    table, player, cup = scenario.begin(), RandomPlayer(Random(seed)), Cup(Random(seed))
    while table.phase == "setup":
        table.carry_out(player.choose(table).option, cup)
    return table


def move_a_hidden_gun(table, random):
    crews = [piece.holder for piece in table.pieces.values() if piece.kind == "gun" and "hidden" in piece.marks]
    if not crews:
        return None
    crew = table.pieces[random.choice(crews)]
    terrain = table.field.ground[crew.place].terrain
    empty = [name for name in table.field.ground if name not in table.stacks[0] and name not in table.stacks[1]]
    table.put(crew, random.choice([name for name in empty if table.field.ground[name].terrain == terrain] or empty))
    return crew


def swap_a_squad_for_a_dummy(table, random):
    squads = [piece for piece in table.pieces.values() if piece.size == "squad" and "concealed" in piece.marks]
    if not (squads := [piece for piece in squads if piece.place]):
        return None
    squad = random.choice(squads)
    for weapon in table.held_by(squad):
        table.remove(weapon)
    squad.kind, squad.name, squad.size = "dummy", "dummy", ""
    return squad


def shared_order(tables, random):
    """An order that both tables offer, if the walk finds one."""
    order = ()
    while True:
        ends = [table.follow(order)[0] for table in tables]
        if not any(hasattr(end, "options") for end in ends):
            return order
        words = [word for word in getattr(ends[0], "options", ()) if word in getattr(ends[1], "options", ())]
        if not words:
            return None
        order += (random.choice(words),)


def shown_to(side, table, order, words):
    seen = table.seen_by(side)
    shown = [seen.dump(), seen.scene(side), table.actor]
    for depth in range(len(order) if table.actor == side else 0):
        menu = table.follow(order[:depth])[0]
        shown += [listing(menu), [refusal(menu, word) for word in words]]
    return shown


def play_twins(table, change, seed):
    """How many orders were given before the secret came out, or None if the position has no such secret."""
    random, twin = Random(seed), table.copy()
    if (secret := change(twin, random)) is None:
        return None
    tables, enemy, mark = (table.copy(), twin), 1 - secret.side, "hidden" if "hidden" in secret.marks else "concealed"
    words = [table.pieces[secret.id].place, secret.place, secret.id]
    orders = 0
    while not (tables[0].result or tables[1].result):
        order = next(filter(None, (shared_order(tables, random) for _ in range(50))), None)
        if order is None:
            assert table.actor == secret.side, f"seed {seed}: the enemy's menus differ"
            break
        assert shown_to(enemy, tables[0], order, words) == shown_to(enemy, tables[1], order, words), (seed, order)
        cups = [TellingCup(random=Random(f"{seed} {orders}")) for _ in tables]
        for each, cup in zip(tables, cups, strict=True):
            each.carry_out(each.follow(order)[0], cup)
        if any(secret.id not in each.pieces or mark not in each.pieces[secret.id].marks for each in tables):
            break
        if "show" in order or any(each.result for each in tables):
            break
        told = [[line for line in cup.lines if line.only in (None, enemy)] for cup in cups]
        assert told[0] == told[1], (seed, order, *told)
        assert tables[0].actor == tables[1].actor, (seed, order)
        assert tables[0].actor == secret.side or cups[0].revealed == cups[1].revealed, (seed, order)
        orders += 1
    return orders


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    for name in ("infantry-fight", "gun-ambush", "combined-arms"):
        scenario = find_scenario(name)
        for change in (move_a_hidden_gun, swap_a_squad_for_a_dummy):
            seeds = range(given.seed, given.seed + given.games)
            orders = [play_twins(set_up(scenario, seed), change, seed) for seed in seeds]
            played = [each for each in orders if each is not None]
            print(f"{name}, {change.__name__}: {len(played)} games, alike for {sum(played)} orders", flush=True)


if __name__ == "__main__":
    main()
