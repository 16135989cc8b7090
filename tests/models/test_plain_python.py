"""A model file runs as plain Python, and a solve leaves the process as it found it."""

import gc
import json
import pstats
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from ortools.sat.python import cp_model

import cubeworks
from support.cases import ROOT
from support.models import edited
from support.processes import start, wait_until

pytestmark = pytest.mark.usefixtures("cli")  # for a folder of each test's own
posix = pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")

FOLD = "yield cubeworks.solve(puzzle, 'backtrack').cells"
# No solver proves this within a test's time. It says when the solver has begun.
PIGEONS = """
def answers(puzzle):
    from ortools.sat.python import cp_model

    cp, solver = cp_model.CpModel(), cp_model.CpSolver()
    sits = [[cp.new_bool_var("") for hole in range(20)] for pigeon in range(21)]
    for k, pigeon in enumerate(sits):
        cp.add_bool_or(pigeon)
        for other in sits[:k]:
            for a, b in zip(pigeon, other):
                cp.add_bool_or([~a, ~b])
    settings = "cp_model_presolve: false symmetry_level: 0 linearization_level: 0 num_workers: 1"
    solver.parameters.merge_text_format(settings)
    solver.parameters.merge_text_format("log_search_progress: true log_to_stdout: false")
    solver.log_callback = lambda line: "Starting search" in line and open("begun", "w").close()
    if solver.solve(cp) == cp_model.OPTIMAL:
        yield []
"""


def written(text, name="mine.py"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(f"import cubeworks\n{text}\n")
    return name


def python(*arguments, stdin=None):
    command = [sys.executable, *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)


def test_a_debugger_stops_in_the_model():
    commands = "b add_pins\nb call_solver\nb read_answer\nc\nc\nc\nclear\ny\nc\nq\n"
    ran = python("-m", "pdb", edited("snake"), "tiny", stdin=commands)
    said = ran.stdout + ran.stderr
    assert all(f"){name}()" in said for name in ("add_pins", "call_solver", "read_answer"))
    assert "Exit status: 0" in said


def test_a_profiler_sees_the_model():
    assert "layer 1" in python("-m", "cProfile", "-o", "p.prof", edited("snake"), "tiny").stdout
    functions = {name for file, _, name in pstats.Stats("p.prof").stats if "mine.py" in file}
    assert {"add_pins", "call_solver", "read_answer"} <= functions


def test_every_function_runs_on_the_callers_thread(capsys):
    say = "print(threading.current_thread().name)"
    mine = written(
        f"import threading\n{say}\ndef answers(puzzle):\n    {say}\n    {FOLD}\n"
        f"def check_answer(puzzle, folding):\n    {say}"
    )
    with ThreadPoolExecutor(1, "caller") as pool:
        assert pool.submit(cubeworks.solve, "tiny", mine).result().status == "solved"
    assert capsys.readouterr().out.split() == ["caller_0"] * 3


def test_two_threads_at_once_leave_the_process_as_it_was():
    def process():
        solve, sigint = cp_model.CpSolver.solve, signal.getsignal(signal.SIGINT)
        return sys.stdout, gc.isenabled(), [*sys.path], [*sys.meta_path], solve, sigint

    before, threads = process(), threading.active_count()
    both_have_begun, first_has_ended = threading.Barrier(2), threading.Event()

    def solve(first):
        def build(puzzle):
            both_have_begun.wait(30)
            assert first or first_has_ended.wait(30)
            return cubeworks.build_model(puzzle)

        status = cubeworks.solve("tiny", build).status
        first_has_ended.set()
        return status

    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(solve, False)
        assert (solve(True), second.result()) == ("solved", "solved")
    assert process() == before and threading.active_count() <= threads


@pytest.mark.parametrize(
    ("puzzle", "text"),
    [
        ("dice", "def answers(puzzle: cubeworks.SnakePuzzle | cubeworks.RollingPuzzle):\n {}"),
        ("tiny", "def build_graph(cells): pass\ndef answers(puzzle):\n {}"),
        ("dice", "from cubeworks import build_graph\ndef answers(puzzle):\n {}"),
        ("dice", "def answers(puzzle: 'NeverImported'):\n {}"),
    ],
)
def test_the_puzzle_decides_which_function_is_called(puzzle, text):
    answer = "best = cubeworks.solve(puzzle); yield best.cells or best.route"
    result = cubeworks.solve(puzzle, written(text.format(answer)))
    assert (result.status, result.stats) == ("solved", None)


def test_annotations_are_never_evaluated():
    class Builder:
        def __call__(self, puzzle):
            return cubeworks.build_graph(puzzle)

        def __getattr__(self, name):
            assert name not in ("__annotations__", "__signature__")
            raise AttributeError(name)

    assert cubeworks.solve("chessboard", Builder()).status == "solved"


def test_files_share_a_puzzle_only_by_sharing_its_checker():
    from cubeworks.models.model_file import ModelSource

    shutil.copy(ROOT / "models/examples/block.py", "block.py")
    shutil.copy("block.py", "copy.py")
    written("from block import build_graph, check_answer", "importing.py")
    written("def checker(n): return lambda puzzle, rolls: None\nshared = checker(1)", "rules.py")
    for name, checker in {"a": "shared", "b": "shared", "c": "checker(1)"}.items():
        text = f"import rules\ncheck_answer = rules.{checker}\ndef answers(puzzle): pass"
        written(text, f"{name}.py")
    block, copy, importing, a, b, c = (
        ModelSource.read(Path(f"{name}.py")).load().rules
        for name in ("block", "copy", "importing", "a", "b", "c")
    )
    assert block == importing != copy and a == b != c


@posix
def test_ctrl_c_stops_a_solver_of_the_files_own():
    running = start("solve", "tiny", "--method", written(PIGEONS), "--json")
    wait_until(Path("begun").exists)
    running.send_signal(signal.SIGINT)
    record = json.loads(running.communicate(timeout=60)[0])
    assert (running.returncode, record["reason"]) == (3, "interrupted by Ctrl-C")


def test_the_time_limit_stops_a_solver_of_the_files_own():
    result = cubeworks.solve("tiny", written(PIGEONS), time_limit=0.3)
    assert result.status == "stopped" and "time limit" in result.reason


@posix
def test_ctrl_c_in_a_solve_within_a_solve_is_no_proof():
    inner = "cubeworks.solve(puzzle, lambda p: signal.raise_signal(2) or time.sleep(60))"
    mine = written(f"import signal, time\ndef answers(puzzle):\n    {inner}\n    yield from ()")
    assert cubeworks.solve("tiny", mine).reason == "interrupted by Ctrl-C"


@pytest.mark.parametrize(
    "work",
    [
        "hashlib.pbkdf2_hmac('sha256', b'', b'', 2_000_000)",
        "while True: sum(())",
        "while True:\n            with contextlib.suppress(Exception): sum(range(10**5))",
        "with contextlib.suppress(BaseException):\n            while True: pass",
    ],
)
def test_nothing_of_a_file_is_running_once_its_time_is_up(work):
    mine = written(
        "import contextlib, hashlib\ndef answers(puzzle):\n"
        f"    try:\n        sum(())\n"
        f"        {work}\n        yield from ()\n    finally:\n        open('ended', 'w')"
    )
    threads = threading.active_count()
    assert cubeworks.solve("tiny", mine, time_limit=0.05).status == "stopped"
    assert Path("ended").exists() and threading.active_count() <= threads


def test_on_another_thread_a_late_answer_proves_nothing():
    mine = written("import time\ndef answers(puzzle):\n    time.sleep(0.3)\n    yield from ()")
    with ThreadPoolExecutor(1) as pool:
        assert (
            pool.submit(cubeworks.solve, "tiny", mine, time_limit=0.05).result().status == "stopped"
        )


def test_a_loop_at_import_or_in_a_checker_ends_at_the_limit(monkeypatch):
    monkeypatch.setattr("cubeworks.models.run.methods.IMPORT_SECONDS", 0)
    monkeypatch.setattr("cubeworks.models.model_file.GRACE", 0)
    result = cubeworks.solve("tiny", written("while True: pass"), time_limit=0.05)
    assert result.reason == "the time limit ran out while mine.py was being imported"
    mine = written(f"def answers(puzzle): {FOLD}\ndef check_answer(*_):\n    while True: pass")
    assert cubeworks.solve("tiny", mine, time_limit=0.05).status == "stopped"


def test_a_search_may_give_up_without_a_claim():
    mine = written("def answers(puzzle):\n    raise cubeworks.Stopped('I am tired')")
    result = cubeworks.solve("tiny", mine)
    assert (result.status, result.reason) == ("stopped", "I am tired")


def test_each_solve_runs_the_file_and_its_modules_afresh(monkeypatch):
    mine = written(
        "import route\nEND = open('end.txt').read()\ndef answers(puzzle): yield route.START + END"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    found = []
    for begin, end in (("FRF", "FRR"), ("RRF", "FFR")):
        Path("route.py").write_text(f"START = {begin!r}")
        Path("end.txt").write_text(end)
        callers = __import__("route")  # the caller's own copy stays as it is
        found.append(str(cubeworks.solve("dice", mine).route))
    assert found == ["FRFFRR", "RRFFFR"] and sys.modules.pop("route") is callers
    cubeworks.solve("dice", mine)
    assert not [name for name in sys.modules if name == "route" or "cubeworks_model" in name]


def test_main_does_nothing_in_a_file_that_is_imported():
    written(f"def answers(puzzle): {FOLD}\ncubeworks.main()")
    written("import mine\nprint('went on')", "program.py")
    assert python("program.py").stdout == "went on\n"


def test_a_stopped_builder_is_ended_and_not_left_behind():
    steps = []

    def endless(puzzle):
        while True:
            steps.append(time.perf_counter())

    assert cubeworks.solve("tiny", endless, time_limit=0.05).status == "stopped"
    returned = time.perf_counter()
    time.sleep(0.05)
    assert steps[-1] < returned
