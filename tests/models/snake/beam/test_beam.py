import random
import threading
from itertools import islice, product

import numpy as np
import pytest

import cubeworks
from cubeworks.models.errors import Stopped, Unsupported
from cubeworks.models.options import Options
from cubeworks.models.search import INTERRUPTED, Monitor, Search
from cubeworks.models.snake.beam import kernel as beam_kernel
from cubeworks.models.snake.beam import order as beam_order
from cubeworks.models.snake.beam import schedule as beam_schedule
from cubeworks.models.snake.beam import score as beam_score
from cubeworks.models.snake.beam import search as beam
from cubeworks.models.snake.beam import sweep as beam_sweep
from cubeworks.models.snake.beam.recipe import colourings, recipe_for
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from support.snakes import CLASSIC, KING, joints_of, placements, random_snake

KING_SNAKE = SnakePuzzle(KING, Shape.box(4, 4, 4))


def random_path(box, seed, loop=False):
    wanderer = Wanderer(shape := Shape.box(*box), loop, random.Random(seed))
    wanderer.shuffle()
    return [shape.cells[cell] for cell in wanderer.path]


def random_chain(box, seed):
    return SnakePuzzle(joints_of(random_path(box, seed)), Shape.box(*box))


def fold(puzzle, effort_limit=None, on_progress=lambda _: None, workers=1, **options):
    """The beam's folding, checked."""
    options, monitor = Options(workers=workers, **options), Monitor(on_progress=on_progress)
    path = next(beam.foldings(puzzle, Search(options, monitor, effort_limit=effort_limit)))
    assert fault(puzzle, puzzle.folding(path)) is None
    return path


@pytest.mark.parametrize("seed", range(50))
def test_folds_a_small_puzzle_just_when_it_can_be_folded(seed):
    puzzle = random_snake(seed)
    if placements(puzzle):
        fold(puzzle, seed=seed)
    else:
        with pytest.raises(Stopped, match="a wider one would do no better"):
            fold(puzzle, seed=seed)


@pytest.mark.parametrize("seed", range(20))
def test_pruning_keeps_the_only_folding_in_any_order(seed):
    """A beam with room for every state must find the classic cube's one folding."""
    puzzle, rng = SnakePuzzle(CLASSIC, Shape.box(3, 3, 3)), np.random.default_rng(seed)
    order = beam_order.draw(puzzle, rng)
    sweep = beam_sweep.Sweep(
        recipe_for(puzzle, order, *colourings(puzzle)), beam_score.fitted(), Search()
    )
    while not sweep.finished:
        options = sweep.options()
        assert len(options)
        sweep.advance(options)
    assert fault(puzzle, puzzle.folding(sweep.path())) is None


def test_keeps_one_of_each_set_of_mirror_images():
    puzzle = SnakePuzzle("T" * 6, Shape.box(2, 2, 2))
    order = tuple(beam_order.Lay(beam_order.UP, part) for part in beam_order.segments(puzzle))
    sweep, sizes = beam_sweep.Sweep(recipe_for(puzzle, order, 0), beam_score.fitted(), Search()), []
    for _ in range(3):
        sweep.advance(options := sweep.options())
        sizes.append(len(options))
    assert sizes == [1, 1, 2]


@pytest.mark.parametrize("seed", range(30))
def test_an_order_lays_each_segment_once_and_next_to_the_last_on_its_side(seed):
    loop = seed % 3 == 0
    puzzle = SnakePuzzle(
        joints_of(random_path((2, 3, 4), seed, loop), loop), Shape.box(2, 3, 4), loop
    )
    order = beam_order.draw(puzzle, np.random.default_rng(seed))
    upwards = [lay.cubelets[:: -1 if lay.side else 1] for lay in order]
    assert sorted(upwards) == sorted(beam_order.segments(puzzle))
    heads = [upwards[0][-1], upwards[0][0]]
    for lay in order[1:]:
        link = {heads[lay.side], lay.cubelets[0]}
        assert len(link) == 1 or (link == {0, 23} and not loop)
        heads[lay.side] = lay.cubelets[-1]


@pytest.mark.parametrize(("box", "seed"), list(product([(4, 4, 4), (3, 4, 5)], range(3))))
def test_folds_random_chains(box, seed):
    assert len(fold(random_chain(box, seed))) == np.prod(box)


def test_keeps_to_a_loop_slots_and_pins_together():
    path = random_path((4, 4, 4), 1, loop=True)
    joints = "".join("?" if i % 7 == 0 else j for i, j in enumerate(joints_of(path, loop=True)))
    puzzle = SnakePuzzle(joints, Shape.box(4, 4, 4), True, ((5, path[5]), (40, path[40])))
    assert puzzle.folding(fold(puzzle))[40] == path[40]


def test_folds_a_box_of_several_words_with_little_effort_and_no_more_compiling():
    """The limit on effort fails if the weights and the features stop matching."""
    puzzle = random_chain((6, 6, 6), 1)
    kernels = (beam_kernel.list_moves, beam_kernel.play, beam_kernel.first_of_each)
    beam.warm_up(puzzle)
    compiled = [len(kernel.compiled) for kernel in kernels]
    fold(puzzle, effort_limit=1_000_000)
    assert [len(kernel.compiled) for kernel in kernels] == compiled


def test_the_folding_depends_on_the_seed_and_not_on_how_the_work_is_done(monkeypatch):
    puzzle = SnakePuzzle("T" * 62, Shape.box(4, 4, 4))
    first = fold(puzzle, seed=1)
    assert fold(puzzle, seed=2) != first
    monkeypatch.setattr(beam_sweep, "SLICE", 64)
    monkeypatch.setattr(beam_sweep, "_TRAIL_LIMIT", 500)
    assert fold(puzzle, seed=1, workers=3) == first


@pytest.mark.parametrize("seed", range(3))
def test_threads_give_the_folding_of_the_first_trial_that_succeeds(seed, monkeypatch):
    monkeypatch.setattr(beam_schedule, "FIRST_WIDTH", 5)
    assert fold(KING_SNAKE, seed=seed, workers=4) == fold(KING_SNAKE, seed=seed)


def test_stops_when_asked_for_a_second_folding():
    search = Search()
    foldings = beam.foldings(KING_SNAKE, search)
    assert fault(KING_SNAKE, KING_SNAKE.folding(next(foldings))) is None
    assert search.effort > 0
    assert (len(search.nodes_by_depth), search.nodes_by_depth[-1]) == (64, 1)
    with pytest.raises(Stopped, match="one folding"):
        next(foldings)


def test_stops_at_the_widest_beam(monkeypatch):
    monkeypatch.setattr(beam_schedule, "FIRST_WIDTH", 1)
    monkeypatch.setattr(beam_schedule, "WIDEST", 2)
    with pytest.raises(Stopped, match="memory"):
        fold(KING_SNAKE)


def test_the_work_is_shared_among_orders_and_repeats_from_the_seed():
    def trials():
        schedule = beam_schedule.Schedule(KING_SNAKE, np.random.default_rng(4), Search())
        return [(trial.recipe.order, trial.width) for trial in islice(schedule, 12)]

    first = trials()
    assert first == trials()
    assert len(set(first)) == 12
    assert len({order for order, _ in first}) > 3
    assert max(width for _, width in first) > beam_schedule.FIRST_WIDTH


def test_stops_at_a_limit():
    with pytest.raises(Stopped, match="gave up after"):
        fold(KING_SNAKE, effort_limit=1000)
    with pytest.raises(Stopped, match="time limit"):
        fold(KING_SNAKE, time_limit=1e-9)


def test_stops_its_threads_on_ctrl_c(monkeypatch):
    def interrupt(search):
        if "wide" in search.note:
            search.monitor.interrupt.set()

    monkeypatch.setattr(beam_schedule, "FIRST_WIDTH", 100_000)
    before = set(threading.enumerate())
    with pytest.raises(Stopped, match=INTERRUPTED):
        fold(random_chain((6, 6, 6), 0), workers=2, on_progress=interrupt)
    assert set(threading.enumerate()) <= before


def test_a_loop_with_no_turn_has_no_segments_to_lay():
    with pytest.raises(Stopped, match="no folding"):
        fold(SnakePuzzle("SSSS", Shape.box(1, 2, 2), loop=True))


def test_refuses_a_shape_past_the_widest_sets():
    with pytest.raises(Unsupported, match="up to 512 cells"):
        cubeworks.solve(SnakePuzzle("T" * 727, Shape.box(9, 9, 9)), "beam")
