"""hunalign's batch file: a job a line, as `first TAB second TAB output`."""

import os
from pathlib import Path
from typing import NamedTuple

from bitext.errors import TwinmineError
from bitext.files import PathLike
from bitext.formats.delimited import read_rows


class Job(NamedTuple):
    first: PathLike
    second: PathLike
    output: PathLike | None


def read_jobs(path: PathLike) -> list[Job]:
    """The jobs in order. Relative paths start from the current folder, as hunalign's do."""
    jobs: list[Job] = []
    for line, row in read_rows(path):
        cells = [cell for cell in row if cell]
        if not jobs and _is_heading(cells):
            continue
        if len(cells) < 3:
            raise TwinmineError(
                f"{path}, line {line}: expected two files and an output, separated by tabs."
            )
        for name in cells[:2]:
            if not os.path.exists(name):  # noqa: PTH110, as Path raises on a name that is too long
                raise TwinmineError(
                    f"{path}, line {line}: there is no file {name}. Paths start from {Path.cwd()}."
                )
        jobs.append(Job(*cells[:3]))
    if not jobs:
        raise TwinmineError(f"{path} holds no job. A line is: first TAB second TAB output.")
    return jobs


def _is_heading(cells: list[str]) -> bool:
    """Whether the row is a title, or names columns instead of files."""
    if any(map(os.path.isfile, cells)):
        return False
    return len(cells) < 3 or not any(mark in cell for cell in cells[:2] for mark in "./\\")
