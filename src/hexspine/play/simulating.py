"""Batches of games between computer players. A game turns only on the seed and its own number."""

import gc
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from time import time
from typing import NamedTuple

from hexspine.core.cup import Cup, Line, TellingCup
from hexspine.core.errors import MalformedError
from hexspine.core.menu import Option
from hexspine.core.table import Loss, Scenario
from hexspine.play.match import Played
from hexspine.play.players import choice_of, player_named
from hexspine.play.saved import MAX_ORDERS, Entry, Saved, Setup


class Batch(NamedTuple):
    setup: Setup
    players: tuple[str, str]
    seed: int
    folder: Path | None = None
    """Where each game is saved."""


class Outcome(NamedTuple):
    winner: int | None
    actions: int
    orders: int
    losses: Sequence[Loss]
    span: tuple[float, float]
    """When it began and ended, by a clock that all processes share."""


def play_game(scenario: Scenario, batch: Batch, number: int) -> Outcome:
    start, seed = time(), f"{batch.seed} {number}"
    players = [player_named(name, Random(f"{seed} player {side}")) for side, name in enumerate(batch.players)]
    table, cup = scenario.begin(), Cup(Random(f"{seed} dice"))
    actions = orders = 0
    history: list[tuple[Played, str]] = []
    while not table.result:
        if orders == MAX_ORDERS:
            raise MalformedError(f"game {number} has not ended within the limit of {MAX_ORDERS:,} orders")
        side = table.steps[-1].side
        choice = choice_of(players[side], table)
        table.carry_out(choice.option, cup)
        actions += choice.choices
        orders += 1
        if batch.folder:
            history.append((Played(side, choice.order, tuple(cup.faces)), choice.why))
        cup.faces.clear()
    if batch.folder:
        _told(scenario, batch.setup, history).write(batch.folder / f"game-{number:04}.json")
    return Outcome(table.result.winner, actions, orders, table.losses, (start, time()))


def _told(scenario: Scenario, setup: Setup, history: Sequence[tuple[Played, str]]) -> Saved:
    """The same game again, for its record."""
    table, orders = scenario.begin(), []
    for played, why in history:
        option, cup = table.follow(played.order)[0], TellingCup(played.dice)
        assert isinstance(option, Option)
        table.carry_out(option, cup)
        orders.append(Entry.of(played, [*cup.lines, Line(why, "note", played.side)] if why else cup.lines))
    return Saved(setup=setup, orders=tuple(orders), position=table.dump())


def make_ready(scenario: Scenario) -> None:
    """Games make many small objects and few cycles, so the collector need seldom look."""
    scenario.warm_up()
    gc.freeze()
    gc.set_threshold(50_000)


_work: tuple[Scenario, Batch]
"""A worker's."""


def _prepare(batch: Batch) -> None:
    global _work
    _work = batch.setup.build("the scenario"), batch
    make_ready(_work[0])


def _play_numbered(number: int) -> Outcome:
    return play_game(*_work, number)


def play_games(scenario: Scenario, batch: Batch, games: int, workers: int = 1) -> Iterator[Outcome]:
    """In the order of their numbers, from 1."""
    numbers, workers = range(1, games + 1), min(workers, games)
    if workers == 1:
        make_ready(scenario)
        yield from (play_game(scenario, batch, number) for number in numbers)
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _prepare, (batch,))
    try:
        yield from pool.map(_play_numbered, numbers, chunksize=1 + games // (workers * 200))
    finally:
        pool.shutdown(cancel_futures=True)
