"""The crew page, paragraph by paragraph."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexspine.core.errors import ForbiddenError, MalformedError
from hexspine.core.ruling import Remarks
from hexspine.imperium.book import book_of
from hexspine.imperium.crew import EVENTS, TURNS, Order, Post, carry_out, quickest_way_to_fire
from hexspine.imperium.history import History
from tests.helpers import ask, remarks, totals

SWITCHES = ("arrival_is_the_missed_turn", "lost_turns_stack", "higher_ranks_fill_in", "pinned_corporal_loads")


def crew(history, **fields):
    return ask("imperium.crew", history=history, **fields)


def earliest(history):
    return totals(crew(history))["earliest_fire"]


def refusal(history, **fields):
    return crew(history, **fields)["refusal"]["reason"]


def test_a_weapon_is_useless_without_its_sergeant():
    assert "the Sergeant is down" in refusal("sergeant down, fire")
    assert "no Sergeant" in refusal("sergeant out of action, lieutenant arrives, fire")
    assert earliest("fire, sergeant down") == 4


def test_the_corporal_may_be_relieved_or_kept_at_the_weapon():
    assert "The Corporal may use his side arm, wait at it or return to the line." in crew("sergeant down")["headline"]
    assert crew("sergeant down, corporal leaves")["outcome"]["small_target"] == "no"


def test_a_sergeant_who_loses_his_corporal_has_one_breeched_shot_and_may_stay_or_go():
    assert "breeched shot only" in crew("corporal down, wait")["headline"][0]
    assert "spent" in refusal("corporal down, fire, wait, fire")
    assert not crew("corporal down, fire, sergeant leaves")["refusal"]
    assert "not been prepared" in refusal("move, corporal down, fire")


def test_only_a_man_who_is_waiting_uses_a_side_arm():
    assert crew("corporal down, side arm")["outcome"]["small_target"] == "yes"
    assert "waiting" in refusal("side arm")
    assert "no side arms" in refusal("corporal down, side arm", no_side_arms=True)


def test_the_crew_are_small_targets_except_while_moving():
    histories = ("fire", "sergeant down", "move", "move, wait", "climb 1 of 2, wait", "climb 2, prepare")
    assert [crew(each)["outcome"]["small_target"] for each in histories] == ["yes", "yes", "no", "yes", "no", "yes"]


def test_a_replacement_costs_a_turn():
    assert earliest("corporal down, corporal arrives") == 3
    assert earliest("sergeant down, sergeant recovers") == 2
    assert "not been prepared" in refusal("corporal down, corporal arrives, wait, fire")


def test_pinning_costs_only_the_pinned_turn():
    assert (earliest("sergeant pinned"), earliest("sergeant pinned, sergeant recovers")) == (2, 1)
    assert crew("corporal pinned, fire")["outcome"]["can_fire"] == "yes"


def test_a_full_crew_moves_two_inches_or_climbs_one_and_then_sets_up():
    assert (earliest("move 2"), earliest("climb 3"), earliest("climb 1 of 3"), earliest("climb 2.5")) == (3, 5, 5, 5)
    assert earliest("climb 1 of 3, climb 1 of 3, climb 3 of 3") == 5
    assert '2" a turn' in refusal("move 3")
    assert "no Corporal" in refusal("corporal leaves, move")
    assert "during a climb" in refusal("climb 1 of 3, fire")


def test_only_a_sergeant_or_lieutenant_overloads_and_only_without_a_crew():
    assert crew("sergeant down, lieutenant arrives, overload")["outcome"]["weapon"] == "destroyed"
    assert "only a Sergeant or a Lieutenant" in refusal("sergeant down, overload")
    assert "no crew to operate it" in refusal("overload")
    assert "destroyed" in refusal("corporal out, overload, sergeant leaves, enemy arrives")


def test_the_enemy_takes_an_abandoned_weapon_at_the_cost_of_a_turn():
    assert earliest("sergeant down, corporal down, enemy arrives") == 3
    assert "not abandoned" in refusal("sergeant down, enemy arrives")
    assert "out of ammunition" in refusal("out of ammo, sergeant out, corporal out, enemy arrives, prepare, fire")


def test_an_illegal_order_is_refused_with_its_place_and_what_could_be_done():
    reason = refusal("fire, move, fire")
    assert "entry 3, 'fire', in turn 3" in reason and "since a move" in reason and "'prepare'" in reason


@pytest.mark.parametrize(
    ("options", "history", "turns"),
    [
        ({"arrival_is_the_missed_turn": True}, "corporal down, corporal arrives", 0),
        ({"lost_turns_stack": True}, "move, corporal down, corporal arrives", 2),
        ({"higher_ranks_fill_in": True}, "sergeant down, lieutenant arrives", 1),
        ({"pinned_corporal_loads": True}, "corporal pinned, fire, corporal down", 0),
        ({"captors": "any two"}, "sergeant out, corporal out, enemy troops arrive", 1),
    ],
)
def test_each_setting_changes_the_procedure(options, history, turns):
    book = book_of("", [{"options": options}])
    post, _ = History.read({"history": history}).follow(book, Remarks())
    assert len(quickest_way_to_fire(post, book.figures)) == turns


ORDERS = [*map(Order, (*TURNS, *EVENTS[:-2], *["fire"] * 8, *["prepare"] * 4)), Order("climb", 3), Order("climb", 3, 1)]
BOOKS = [book_of("", [{"options": {name: True}}]) for name in SWITCHES[1:]] + [book_of("", [])]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*ORDERS, Order("out of ammo")]), min_size=10, max_size=60), st.sampled_from(BOOKS))
def test_a_weapon_never_fires_unprepared_or_twice_on_one_round_and_can_always_be_brought_back(orders, book):
    figures, post = book.figures, Post()
    prepared, rounds_without_a_loader = True, 0
    for order in orders:
        try:
            after, _ = carry_out(post, order, figures)
        except ForbiddenError:
            continue
        joined = any(was in ("down", "absent") and now == "able" for was, now in zip(post[:2], after[:2], strict=True))
        if order.name == "fire":
            loads = post.corporal == "able" or (post.corporal == "pinned" and figures.options.pinned_corporal_loads)
            rounds_without_a_loader = 0 if loads else rounds_without_a_loader + 1
            assert prepared and post.sergeant == "able" and rounds_without_a_loader <= 1
        elif order.name == "prepare":
            prepared, rounds_without_a_loader = True, 0
        elif joined or order.name in ("move", "climb"):
            prepared = False
        post = revived = after
        way = quickest_way_to_fire(post, figures)
        assert (way is None) == (post.weapon != "working")
        if way is not None:
            won = [Order(f"{seat} recovers") for seat in ("sergeant", "corporal") if getattr(post, seat) == "engaged"]
            for step in (*won, *way, Order("fire")):
                revived, _ = carry_out(revived, step, figures)


def followed(history, **options):
    return History.read({"history": history}).follow(book_of("", [{"options": options}]), Remarks())[0]


def test_a_hit_does_not_free_a_man_from_hand_to_hand():
    assert "engaged" in refusal("sergeant engaged, sergeant pinned, wait, fire")
    assert "while the hand-to-hand lasts" in crew("sergeant engaged")["headline"][0]


def test_a_fallen_lieutenant_neither_guards_nor_overloads():
    history = "sergeant out, corporal out, lieutenant arrives, lieutenant down"
    assert crew(f"{history}, enemy arrives")["outcome"]["owner"] == "enemy"
    assert refusal(f"{history}, overload")


def test_the_crew_of_a_destroyed_weapon_may_use_side_arms():
    assert not crew("fire, explodes, side arm")["refusal"]


def test_ignoring_the_corporals_pinning_covers_setting_up():
    assert not followed("move, corporal pinned, prepare", pinned_corporal_loads=True).owed


def test_a_missed_turn_of_arrival_also_sets_up_unless_turns_stack():
    history = "move, corporal down, corporal arrives"
    assert not followed(history, arrival_is_the_missed_turn=True).owed
    assert followed(history, arrival_is_the_missed_turn=True, lost_turns_stack=True).owed == {"move"}


def test_a_refusal_names_the_setting_that_it_rests_on():
    assert "arrival_is_the_missed_turn = true" in refusal("corporal down, corporal arrives, fire")
    assert "higher_ranks_fill_in = true" in refusal("sergeant out, lieutenant arrives, prepare")
    assert "setting" not in refusal("move, fire")


@pytest.mark.parametrize(
    ("history", "words"),
    [
        ("sergeant down", "arrival_is_the_missed_turn"),
        ("sergeant down", "nerve"),
        ("move, corporal down", "lost_turns_stack"),
        ("corporal down", "breeched_shot"),
        ("corporal pinned, wait", "pinned_corporal_loads"),
        ("sergeant pinned", "from memory"),
        ("sergeant recovers", "changes nothing"),
        ("sergeant down, sergeant pinned", "changes nothing"),
        ("climb", "no height"),
        ("explodes", "exploding_weapons"),
    ],
)
def test_an_answer_owns_up_to_what_it_rests_on(history, words):
    assert words in remarks(crew(history))


def test_orders_and_distances_are_read_as_players_write_them():
    assert earliest("Cpl. down, fire the breached shot, new corporal arrives") == 4
    assert totals(ask("imperium.shot", weapon="bolter", range='13"', cover="hard"))["to_hit"] == 6
    assert "wait at it" not in " ".join(crew("corporal down, overload")["headline"])


def test_a_misspelt_weapon_in_an_overlay_is_pointed_out():
    with pytest.raises(MalformedError, match="Did you mean 'heavy bolter'"):
        book_of("", [{"weapons": {"heavy_boltr": {"strength": 6}}}])
