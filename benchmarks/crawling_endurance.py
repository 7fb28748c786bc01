"""`mine` when it is killed at random moments, and with a thousand sites."""

import os
import random
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.crawling import with_bytecode
from benchmarks.harness import TWINMINE, Row, Setting, measure
from benchmarks.testweb import serving
from tests.web import Server, folders, home_environment

KILLS = 20
SITES = 1_000
PAGES = 20  # in each language of each site


def _export(store: Path) -> bytes:
    return subprocess.check_output(
        [*TWINMINE, "export", store, "--langs", "en,fr"], stderr=subprocess.DEVNULL
    )


def kills(setting: Setting) -> Row:
    """Each trial has a new store: one kill, at any stage, and then the same command."""
    environment, chance = with_bytecode(setting), random.Random(0)
    with serving(setting, "apache2-doc") as url:

        def mine(store: Path) -> list[object]:
            budget = "--delay", "0", "--max-pages", "80"
            return [*TWINMINE, "mine", url, "--langs", "en,fr", "-o", store, *budget]

        measure(mine(setting.scratch / "warm.db"), env=environment)
        seconds = measure(mine(setting.scratch / "whole.db"), env=environment).seconds
        expected, same, trials = _export(setting.scratch / "whole.db"), 0, 0
        assert expected
        while trials < KILLS:
            store = setting.scratch / f"{chance.random()}.db"
            with subprocess.Popen(mine(store), stderr=subprocess.DEVNULL, env=environment) as miner:
                with suppress(subprocess.TimeoutExpired):
                    miner.wait(moment := chance.uniform(0, seconds))
                    seconds = moment  # it had finished, so runs have become quicker
                    continue
                miner.kill()
            measure(mine(store), env=environment)
            trials += 1
            same += _export(store) == expected
    return Row("exports after kill -9 that equal an unbroken run's", f"{same} of {trials}")


def _megabytes(pid: int) -> float:
    """The resident memory of a process and all its descendants, on Linux."""
    with suppress(OSError):
        process = Path(f"/proc/{pid}")
        own = int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
        children = " ".join(file.read_text() for file in process.glob("task/*/children"))
        return own + sum(_megabytes(int(child)) for child in children.split())
    return 0.0


def many_sites(setting: Setting) -> Row:
    environment = home_environment(setting.scratch, with_bytecode(setting))
    with Server() as server:
        for n in range(SITES):
            server.add(f"site{n}.test", folders(PAGES, key=f"{n}-"))
        listing = setting.scratch / "sites.txt"
        listing.write_text("\n".join(server.url("/", f"site{n}.test") for n in range(SITES)))
        command = [*TWINMINE, "mine", listing, "--langs", "en,fr", "--delay", "0"]
        samples = []
        with subprocess.Popen(
            [*command, "-o", setting.scratch / "many.db"],
            stderr=subprocess.DEVNULL,
            env=environment,
        ) as miner:
            while miner.poll() is None:
                samples.append(_megabytes(miner.pid))
                time.sleep(0.5)
    assert miner.returncode == 0
    size = -(-len(samples) // 4)
    peaks = ", ".join(f"{max(samples[n : n + size]):.0f}" for n in range(0, len(samples), size))
    return Row(f"{SITES:,} sites: peak MB of all processes, in each quarter of the run", peaks)


def run(setting: Setting) -> Iterator[Row]:
    yield kills(setting)
    yield many_sites(setting)
