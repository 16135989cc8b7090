"""The hardware, for the record of a measurement."""

import platform
import re
from contextlib import suppress
from pathlib import Path

from cubeworks.models.options import cores


def machine() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError):
        info = Path("/proc/cpuinfo").read_text(encoding="utf-8")
        if model := re.search(r"model name\s*: (.*)", info):
            processor = model[1] + (" with AVX-512" if "avx512f" in info else "")
    return f"{cores()} cores of {processor}, under {platform.system()}"
