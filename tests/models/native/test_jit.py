"""Faults of the kernels' cache, injected into a tiny package whose kernel is quick to compile."""

import errno
import importlib
import os
import re
import shutil
import subprocess
import sys

import numba
import pytest

from cubeworks.models.native import bits, jit
from support.cases import ROOT

KERNEL = """
from cubeworks.models.native import bits
from cubeworks.models.native.jit import kernel
from tiny.step import plus

@kernel
def members(sets):
    return plus(bits.size(bits.load(sets, 0)))
"""
STEP = """
from cubeworks.models.native.jit import inline
from tiny import numbers

@inline
def plus(value):
    return value + numbers.EXTRA
"""


class Package:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "__pycache__"
        folder.mkdir()
        files = {"__init__": "", "kernel": KERNEL, "step": STEP, "numbers": "EXTRA = 0"}
        for name, text in files.items():
            (folder / f"{name}.py").write_text(text)

    def start(self):
        """Imports it as a new process would."""
        self.forget()
        self.kernel = importlib.import_module("tiny.kernel").members
        return self

    def forget(self):
        for name in [name for name in sys.modules if name.partition(".")[0] == "tiny"]:
            del sys.modules[name]
        jit._sources_digest.cache_clear()

    def members(self, width):
        return self.kernel(bits.pack([2**width - 1], width))

    @property
    def loaded(self):
        """Whether all of its code came from the cache."""
        return all(code.stats.cache_hits for code in self.kernel.compiled.values())

    def files(self, ending="nb?"):
        return sorted(self.cache.glob(f"*.{ending}"))


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    yield (package := Package(tmp_path / "tiny"))
    package.forget()


def fill_disk(monkeypatch, ending):
    def replace(source, target, real=os.replace):
        if str(target).endswith(ending):
            raise OSError(errno.ENOSPC, "No space left on device")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


@pytest.mark.parametrize("private_names", [True, False])
def test_each_width_has_files_of_its_own_and_is_loaded_again(tiny, monkeypatch, private_names):
    monkeypatch.setattr(jit, "TESTED", jit.TESTED and private_names)
    for again in (False, True):
        tiny.start()
        assert [tiny.members(width) for width in (64, 128, 64)] == [64, 128, 64]
        assert tiny.loaded == again
    assert len(tiny.files("nbi")) == len(tiny.files("1.nbc")) == len(tiny.files("nbc")) == 2


def test_kernels_are_compiled_though_numba_is_told_not_to(tiny):
    program = "from tiny.kernel import bits, members; print(members(bits.pack([7], 64)))"
    settings = {"cwd": tiny.folder.parent, "env": os.environ | {"NUMBA_DISABLE_JIT": "1"}}
    assert subprocess.check_output([sys.executable, "-c", program], **settings).split() == [b"3"]


def test_first_compiles_that_overlap(tiny, monkeypatch):
    """The narrow one has written its index, and the wide one does all its work before the rest."""
    narrow, wide = tiny.start().kernel, tiny.start().kernel

    def replace(source, target, real=os.replace):
        if str(target).endswith(".nbi"):
            monkeypatch.setattr(os, "replace", real)
            assert wide(bits.pack([2**128 - 1], 128)) == 128
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    assert narrow(bits.pack([2**64 - 1], 64)) == 64
    assert (tiny.start().members(128), tiny.members(64), tiny.loaded) == (128, 64, True)


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_an_empty_or_short_file_is_compiled_again_and_mended(tiny, ending, kept):
    tiny.start().members(64)
    (file,) = tiny.files(ending)
    os.truncate(file, int(kept * file.stat().st_size))
    assert (tiny.start().members(64), tiny.loaded) == (64, False)
    assert (tiny.start().members(64), tiny.loaded) == (64, True)


def test_code_for_another_width_is_never_run(tiny):
    tiny.start().members(64)
    (narrow,) = tiny.files("nbc")
    tiny.members(128)
    (wide,) = set(tiny.files("nbc")) - {narrow}
    shutil.copyfile(narrow, wide)
    assert (tiny.start().members(128), tiny.loaded) == (128, False)


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_full_disk_after_an_upgrade(tiny, monkeypatch, ending):
    tiny.start().members(64)
    (tiny.folder / "kernel.py").write_text(KERNEL.replace("0)))", "0))) + 1"))
    with monkeypatch.context() as patch:
        fill_disk(patch, ending)
        assert tiny.start().members(128) == 129
    assert tiny.start().members(128) == 129


def test_a_damaged_file_on_a_full_disk(tiny, monkeypatch):
    tiny.start().members(64)
    tiny.files("nbi")[0].write_bytes(b"")
    fill_disk(monkeypatch, ("nbi", "nbc"))
    assert (tiny.start().members(64), tiny.members(128)) == (64, 128)


def test_no_folder_for_the_cache(tiny, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(os, "makedirs", refuse)
    assert tiny.start().members(64) == 64
    assert not tiny.files()


@pytest.mark.parametrize(
    ("file", "text"), [("step", STEP.replace("value +", "value + 1 +")), ("numbers", "EXTRA = 1")]
)
def test_editing_what_a_kernel_imports_replaces_its_code(tiny, file, text):
    tiny.start().members(64)
    before = tiny.files()
    (tiny.folder / f"{file}.py").write_text(text)
    assert tiny.start().members(64) == 65
    assert len(tiny.files()) == 2 and not set(tiny.files()) & set(before)


def test_a_process_that_outlives_an_upgrade_leaves_no_stale_code(tiny):
    tiny.start()
    (tiny.folder / "numbers.py").write_text("EXTRA = 1")
    assert tiny.members(64) == 64
    assert tiny.start().members(64) == 65


def test_another_numba_or_processor_has_files_of_its_own(tiny, monkeypatch):
    monkeypatch.setattr(jit, "_platform", jit._platform.__wrapped__)
    tiny.start().members(64)
    monkeypatch.setattr(jit, "get_host_cpu_name", lambda: "another")
    tiny.start().members(64)
    monkeypatch.setattr(numba, "__version__", "9.9")
    tiny.start().members(64)
    assert len(tiny.files("1.nbc")) == 3


def test_quick_loading_falls_back_if_its_private_names_go(tiny, monkeypatch):
    monkeypatch.delattr("numba.core.caching.Cache._load_overload")
    assert tiny.start().members(64) == 64


def test_private_names_stay_in_one_file():
    private = re.compile(r"numba\.(core|cpython|np|misc)|\._cache\b|_nrt")
    files = (ROOT / "models").rglob("*.py")
    assert [file.name for file in files if private.search(file.read_text("utf-8"))] == ["jit.py"]


def test_eight_cold_processes_of_mixed_sizes_and_a_warm_one(tiny):
    def start(*widths):
        code = (
            "import sys; from tiny.kernel import bits, members\n"
            f"print([members(bits.pack([2**width - 1], width)) for width in {widths}])\n"
            "print('numba.np.arraymath' in sys.modules)"
        )
        environment = {**os.environ, "NUMBA_CACHE_DIR": "", "OPENBLAS_NUM_THREADS": "1"}
        settings = {"cwd": tiny.folder.parent, "env": environment, "stdout": subprocess.PIPE}
        return subprocess.Popen([sys.executable, "-c", code], text=True, **settings)

    widths = [64, 128, 256, 512]
    cold = [start(width) for width in widths * 2]
    answers = [process.communicate()[0].splitlines()[0] for process in cold]
    assert answers == [f"[{width}]" for width in widths * 2]
    answer, compiler_imported = start(*widths).communicate()[0].splitlines()
    assert answer == str(widths)
    assert compiler_imported == str(not jit.TESTED)
