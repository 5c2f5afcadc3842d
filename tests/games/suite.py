"""What every game must pass under random play. `python -m tests.games.suite --games 1000` runs it at length."""

import argparse
import json
from random import Random

import pytest

from hexspine.core.cup import Cup, TellingCup
from hexspine.core.errors import ForbiddenError
from hexspine.play.players import RandomPlayer
from hexspine.play.scenarios import find_scenario, own_scenarios

MOST_ORDERS = 20_000


def listing(menu):
    return menu.prompt, [(word, option.label, option.is_final, option.at) for word, option in menu.options.items()]


def refusal(menu, word):
    try:
        menu.option(word)
    except ForbiddenError as forbidden:
        assert forbidden.refusal.reason and forbidden.refusal.rule
        return forbidden.refusal
    return None


def play_out(scenario, seed):
    """One quiet game, which must end."""
    table, player, cup = scenario.begin(), RandomPlayer(Random(f"players {seed}")), Cup(Random(seed))
    for _ in range(MOST_ORDERS):
        table.carry_out(player.choose(table).option, cup)
        if table.result:
            return table
    raise AssertionError(f"{scenario.name}, seed {seed}: no end, at {table.steps[-1]}")


def check_decision(table, order, random, with_odds):
    """The actor is offered, and refused, the same from what he sees as from the truth, and looking changes nothing."""
    before = table.dump()
    seen = table.seen_by(table.actor)
    counters = seen.scene(table.actor).counters
    words = ["nonsense", *(word for counter in counters for word in (counter.id, counter.place) if word)]
    for depth in range(len(order)):
        true, shown = table.follow(order[:depth])[0], seen.follow(order[:depth])[0]
        assert listing(true) == listing(shown), order[:depth]
        assert true.prompt and all(option.label for option in true.options.values())
        for word in random.sample(words, min(3, len(words))):
            assert refusal(true, word) == refusal(shown, word), (order[:depth], word)
        other = random.choice(list(true.options.values()))
        assert other.is_final or other.work(table, *other.args).options, f"a dead end after {order[:depth]}: {other}"
    last = seen.follow(order)[0]
    if last.odds and with_odds:
        answer = last.odds(seen, *last.args)
        assert answer.headline and not answer.refusal, (order, answer.headline)
    assert table.dump() == before


def play_checked(scenario, seed, odds_every=10):
    """The same game, beside a twin that is told, and saved and reloaded at every step."""
    table, player, cup = scenario.begin(), RandomPlayer(Random(f"players {seed}")), Cup(Random(seed))
    saved, random, record = json.dumps(table.dump()), Random(seed), []
    for _ in range(MOST_ORDERS):
        choice, step = player.choose(table), table.steps[-1]
        check_decision(table, choice.order, random, random.randrange(odds_every) == 0)
        cup.faces.clear()
        table.carry_out(choice.option, cup)
        twin, told = scenario.table.load(scenario, json.loads(saved)), TellingCup(cup.faces)
        twin.carry_out(twin.follow(choice.order)[0], told)
        saved = json.dumps(twin.dump())
        assert saved == json.dumps(table.dump()) and told.faces == cup.faces, (step, choice.order)
        record += told.lines
        if table.result:
            assert table.scene(None).heading
            with pytest.raises(ForbiddenError):
                table.menu()
            return table, record
    raise AssertionError(f"{scenario.name}, seed {seed}: no end, at {table.steps[-1]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=own_scenarios())
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--checked", type=int, default=10, help="how many of them get the slow checks at every step")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tell", action="store_true", help="print the records of those")
    given = parser.parse_args()
    for name in given.scenarios:
        scenario, wins = find_scenario(name), {0: 0, 1: 0, None: 0}
        for seed in range(given.seed, given.seed + given.games):
            try:
                is_checked = seed - given.seed < given.checked
                table, record = play_checked(scenario, seed) if is_checked else (play_out(scenario, seed), [])
            except Exception as error:
                error.add_note(f"In {name}, with --seed {seed}")
                raise
            for line in record * given.tell:
                print(line.text, *line.dice)
            wins[table.result.winner] += 1
        print(f"{name}: {scenario.sides[0]} {wins[0]}, {scenario.sides[1]} {wins[1]}, drawn {wins[None]}", flush=True)


if __name__ == "__main__":
    main()
