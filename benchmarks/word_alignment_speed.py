"""The whole `train` command beside fast_align and mgiza, each in both directions on two cores.

Only the peers' training is timed: not their conversions, word classes or symmetrisation.
"""

import os

from benchmarks.harness import Cost, Row, find_peer, measure
from benchmarks.word_alignment import HANSARDS, prepare, train
from bitext.files import read_lines

MODEL_1 = {"m1": 5, "m2": 0, "mh": 0, "m3": 0, "m4": 0}
MODEL_4 = {"m1": 5, "m2": 0, "mh": 5, "m3": 3, "m4": 3}


def both(costs):
    seconds, cpu_seconds, megabytes = zip(*costs, strict=True)
    return Cost(sum(seconds), sum(cpu_seconds), max(megabytes))


def fast_align(files):
    if not find_peer("fast_align"):
        return None
    joined = files[0].with_suffix(".bars")
    lines = zip(*map(read_lines, files), strict=True)
    joined.write_text("".join(f"{one} ||| {other}\n" for one, other in lines), encoding="utf-8")
    command = ["fast_align", "-i", joined, "-d", "-o", "-v"]
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    return both(measure([*command, *reverse], env=environment) for reverse in ([], ["-r"]))


def mgiza_direction(given, generated, rounds):
    folder = given.parent
    vocabularies = [f"{file}.vcb" for file in (given, generated)]
    text, pairs = folder / "mgiza.snt", folder / "mgiza.cooc"
    names = "-vcb1", vocabularies[0], "-vcb2", vocabularies[1], "-snt1", text, "-snt2", f"{text}2"
    measure(["plain2snt", given, generated, *names])
    measure(["snt2cooc", pairs, *vocabularies, text])
    for file, vocabulary in zip((given, generated), vocabularies, strict=True):
        if rounds["m4"]:
            measure(["mkcls", "-c50", "-n1", f"-p{file}", f"-V{vocabulary}.classes"])
    settings = rounds | {"s": vocabularies[0], "t": vocabularies[1], "c": text, "ncpus": 2}
    settings |= {"coocurrencefile": pairs, "o": folder / "mgiza", "nodumps": 1}
    words = (word for name, value in settings.items() for word in (f"-{name}", value))
    return measure(["mgiza", *words], cwd=folder)


def mgiza(files, rounds):
    if not all(map(find_peer, ("mgiza", "plain2snt", "snt2cooc", "mkcls"))):
        return None
    return both(mgiza_direction(*own, rounds) for own in (files, files[::-1]))


def compared(title, ours, name, theirs):
    def spent(cost):
        return f"{cost.seconds:.1f} s, {cost.cpu_seconds:.1f} CPU s"

    if theirs is None:
        return Row(title, spent(ours))
    ratio = f"{theirs.seconds / ours.seconds:.1f} times as long"
    return Row(title, spent(ours), f"{name}: {spent(theirs)}; {ratio}")


def run(setting, large_size=100_000, small_size=5_000):
    large, small = (prepare(setting, HANSARDS, size) for size in (large_size, small_size))
    linking = "--workers", 2, "--links", setting.scratch / "links"
    for model in ("joint", "ibm1", "ibm4"):  # compiles the kernels
        train(setting, prepare(setting, HANSARDS, 10), "--model", model, *linking)

    ours = train(setting, large, *linking)
    yield compared(f"Default, {large_size:,} pairs", ours, "fast_align", fast_align(large))
    ours = train(setting, large, "--model", "ibm1", "--workers", 2)
    yield compared(f"IBM 1, {large_size:,} pairs", ours, "mgiza", mgiza(large, MODEL_1))
    ours = train(setting, small, "--model", "ibm4", *linking)
    yield compared(f"IBM 4, {small_size:,} pairs", ours, "mgiza", mgiza(small, MODEL_4))
