"""The state after a round, from which an interrupted run continues.

It is a file of sections, followed by the joint model's memory, which is too large to hold.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from bitext.arrayfile import load_section, reporting_damage, save_sections
from bitext.files import replacing
from bitext.progress import log
from tmtrain.words.classic import FORMAT_VERSION
from tmtrain.words.joint import JointModel
from tmtrain.words.model import Parameters, parameters_of
from tmtrain.words.spool import Spool

_SECTION = "checkpoint"


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    run: str  # stands for the text and the settings

    def save(self, rounds: int, parameters: Parameters) -> None:
        section = parameters.section()
        memory = parameters.memory if isinstance(parameters, JointModel) else None
        meta = {**section.meta, "run": self.run, "rounds": rounds}
        meta["memory"] = memory.layout if memory else []
        with replacing(self.path) as temporary:
            save_sections(temporary, {_SECTION: replace(section, meta=meta)})
            if memory:
                memory.append_to(temporary)

    def load(self) -> tuple[int, Parameters] | None:
        """The rounds that are done and their result, if they are of this run."""
        if not self.path.exists():
            return None
        section = load_section(self.path, _SECTION, FORMAT_VERSION)
        with reporting_damage(self.path):
            if section.meta["run"] != self.run:
                log.info("%s is of other text or settings, so training starts afresh.", self.path)
                return None
            parameters = parameters_of(section)
            if isinstance(parameters, JointModel):
                memory = Spool.from_end_of(self.path, section.meta["memory"])
                parameters = replace(parameters, memory=memory)
            log.info("Resuming after round %d.", section.meta["rounds"])
            return int(section.meta["rounds"]), parameters
