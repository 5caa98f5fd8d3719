"""Saved brains for a scene: which file each kind takes its own from, and what they evolved in."""

import operator
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from components.errors import BadInput
from components.genomes.fitting import Tell, unheard
from components.genomes.heredity import Heredity, chromosome
from components.scene.scene import Scene
from components.values import Brains
from components.world import stream
from engine.content import load, shipped
from engine.formats.brain_files import kinds_in, load_brains, read_header
from engine.runs.folder import RunFolder
from engine.runs.logs import read_rows


class Loan(NamedTuple):
    """A brain file, and whom it is for."""

    file: Path
    to: str = ""  # KIND or KIND.CHROMOSOME. With neither, all that the file holds and that no other loan names.
    spare: bool = False  # Only for what the other loans leave out.


def borrow(loans: Path | Sequence[Loan], scene: Scene, tell: Tell = unheard, seed: int = 0) -> Brains:
    """Each kind's genomes, fitted to the scene. Chromosomes that a kind gets from no file are drawn from `seed`."""
    lenders = _lenders([Loan(loans)] if isinstance(loans, Path) else loans, scene)
    brains: Brains = {}
    for kind, files in lenders.items():
        whole, parts = files.pop("", None), []
        rest = [name for name in scene.kinds[kind].chromosomes() if name not in files]
        if whole and (rest or not files):
            parts.append(load_brains(whole, scene, {kind: rest if files else ()}, _origins(whole), tell)[kind])
        for name, file in files.items():
            genomes = load_brains(file, scene, {kind: [name]}, _origins(file), tell)[kind]
            parts.append([chromosome(genome, name, scene.kinds[kind].chromosomes()) for genome in genomes])
        if rest and not whole:
            rules, rng = scene.evolution.get(kind), stream([seed], "lending", kind)
            count = rules.generational.population if rules and rules.generational else scene.initial(kind)
            heredity = Heredity(scene.kinds[kind])
            parts.insert(0, [heredity.random(rng) for _ in range(max(count, 1))])
        # The best goes with the best, and a shorter list starts again from its top.
        ranks = range(max(map(len, parts)) if all(parts) else 0)
        brains[kind] = [reduce(operator.or_, (each[rank % len(each)] for each in parts)) for rank in ranks]
    return brains


def _lenders(loans: Sequence[Loan], scene: Scene) -> dict[str, dict[str, Path]]:
    """By kind, the file of each chromosome that a loan names, and under "" the file of the others."""
    named = {loan.to for loan in loans}
    files: dict[str, dict[str, Path]] = {}
    for file, to, spare in sorted(loans, key=lambda loan: loan.spare):
        served = {kind for kind in files if "" in files[kind]}
        if spare and served >= set(scene.creatures):
            break
        held, (asked, _, part) = kinds_in(file, scene), to.partition(".")
        if asked and asked not in held:
            raise BadInput(f"--brains {to}={file}: of this scene's creatures, it holds brains for {held} only")
        if part and part not in (known := scene.kinds[asked].chromosomes()):
            raise BadInput(f"--brains {to}={file}: the chromosomes of {asked} are {known}")
        kinds = [asked] if asked else [kind for kind in held if kind not in named and not (spare and kind in served)]
        if not (kinds or spare):
            raise BadInput(f"--brains {file}: every kind that it holds takes its brains from another file; drop it")
        for kind in kinds:
            if part in files.setdefault(kind, {}):
                raise BadInput(
                    f"{files[kind][part]} and {file} both hold brains for {to or kind}; "
                    f"name one file for each, as in --brains {to or kind}={file}"
                )
            files[kind][part] = file
    return files


def champions() -> Path:
    """The folder of the brains that ship with scenes."""
    return min(shipped().values(), key=lambda path: len(path.parts)).parent / "champions"


def _origins(file: Path) -> Iterator[Scene]:
    """The scene that a file's brains evolved in, if that can be found. It is looked for only when asked."""
    with suppress(BadInput, OSError, KeyError, ValueError):
        file = file.resolve()
        if file.parent == champions().resolve():
            yield load(file.stem).scene()
            return
        folder = RunFolder(file.parents[1] if file.parent.name == "snapshots" else file.parent)
        generation = int(read_header(file).notes["generation"])
        if file in (folder.brains, folder.best):
            realtime = folder.read_summary()["phase"] == "realtime"
        elif file == folder.snapshot(generation):
            played = (row["generation"] for row in read_rows(folder.metrics) if row["phase"] == "generational")
            realtime = str(generation) not in played
        else:
            return
        yield folder.content().scene(*["realtime"] * realtime)
