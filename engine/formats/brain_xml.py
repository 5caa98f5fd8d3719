"""Transfer networks in the XML of Yuriy Lagodiuk's evo-neural-network-agents. A file holds one brain."""

import math
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from components.classic.transfer import FUNCTIONS, MOST_FIRING, MOST_PASSES, Transfer
from components.errors import BadInput
from components.genomes.heredity import Heredity
from components.genomes.transfer import forward_links
from components.scene.scene import Scene
from components.values import Genome
from engine.formats.files import write_text

MOST_BYTES = 50_000_000


def transfer_kind(scene: Scene, path: Path) -> str:
    """The first kind whose brain such a file can hold."""
    for name in scene.creatures:
        if scene.kinds[name].find(Transfer):
            return name
    raise BadInput(f'{path}: XML holds only a brain of `type = "transfer"`, as in `tournament`; this scene has none')


def read_xml(path: Path, scene: Scene) -> dict[str, list[Genome]]:
    """The file's brain, for the scene's kind with a transfer network. Inputs and outputs are matched by position."""
    name = transfer_kind(scene, path)
    kind = scene.kinds[name]
    try:
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise BadInput(f"{path}: cannot read this brain file; it must be a file of at most {MOST_BYTES:,} bytes")
        genome = _genome(ElementTree.parse(path, forbid_dtd=True).getroot())
    except OSError as error:
        raise BadInput(f"{path}: cannot read this brain file ({error.strerror})") from None
    except DefusedXmlException:
        raise BadInput(f"{path}: a brain file cannot have a DOCTYPE or entities; remove them") from None
    except (ParseError, LookupError, ValueError) as error:
        raise BadInput(f"{path}: this is not a brain file, or it is damaged: {error}") from None
    try:
        Heredity(kind).encoding.check(genome)
    except BadInput as error:
        raise BadInput(f"{path}: this brain does not fit kinds.{name}: {error}") from None
    if kind.genes():
        genome["genes"] = np.full(len(kind.genes()), 0.5)  # The format has none.
    return {name: [genome]}


def write_xml(path: Path, genome: Genome, inputs: int) -> None:
    """Writes every link that can evolve, so that the original program can go on mutating those that are zero."""
    root = Element("neuralNetwork")
    neurons = SubElement(root, "neurons")
    for function, values in zip(genome["functions"], genome["parameters"].tolist(), strict=True):
        name, count = list(FUNCTIONS.items())[function]
        neuron = SubElement(neurons, "neuron")
        SubElement(neuron, "thresholdFunction").text = name.upper()
        parameters = SubElement(neuron, "parameters")
        for value in values[:count]:
            SubElement(parameters, "param").text = repr(value)
    weights, wiring = genome["weights"], SubElement(root, "neuronsLinks")
    links = SubElement(wiring, "links")
    for source, target in np.argwhere(forward_links(len(weights), inputs) | (weights != 0)).tolist():
        item = SubElement(links, "item")
        for tag, value in (("from", source), ("to", target), ("weight", float(weights[source, target]))):
            SubElement(item, tag).text = repr(value)
    SubElement(wiring, "linksCount").text = str(len(links))
    SubElement(root, "activationIterations").text = str(genome["passes"][0])
    indent(root, "    ")
    write_text(path, f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{tostring(root, "unicode")}\n')


def _genome(root: Element) -> Genome:
    neurons = root.findall("neurons/neuron")
    if not 0 < len(neurons) <= MOST_FIRING:
        raise ValueError(f"it needs from 1 to {MOST_FIRING:,} of <neurons><neuron>, and has {len(neurons):,}")
    size = len(neurons)
    functions, parameters, weights = np.zeros(size, np.int8), np.zeros((size, 3)), np.zeros((size, size))
    for index, neuron in enumerate(neurons):
        name, values = neuron.findtext("thresholdFunction", "").strip().lower(), neuron.findall("parameters/param")
        if name not in FUNCTIONS:
            raise ValueError(f"the <thresholdFunction> of neuron {index} must be one of {', '.join(FUNCTIONS).upper()}")
        if len(values) < FUNCTIONS[name]:
            raise ValueError(f"neuron {index} is {name.upper()}, which needs {FUNCTIONS[name]} of <param>")
        functions[index] = list(FUNCTIONS).index(name)
        for place, value in enumerate(values[: FUNCTIONS[name]]):
            parameters[index, place] = _number(value.text, f"a <param> of neuron {index}")
    if root.find("neuronsLinks") is None:
        raise ValueError("it has no <neuronsLinks>")
    for index, item in enumerate(root.findall("neuronsLinks/links/item")):
        source, target = (_whole(item.findtext(end), f"<{end}> of link {index}", 0, size - 1) for end in ("from", "to"))
        weights[source, target] = _number(item.findtext("weight"), f"<weight> of link {index}")
    passes = _whole(root.findtext("activationIterations", "1"), "<activationIterations>", 1, MOST_PASSES)
    return {
        "functions": functions,
        "parameters": parameters,
        "weights": weights,
        "passes": np.array([passes], np.int64),
    }


def _number(text: str | None, what: str) -> float:
    try:
        if math.isfinite(value := float(text or "")):
            return value
    except ValueError:
        pass
    raise ValueError(f"{what} must be a finite number")


def _whole(text: str | None, what: str, low: int, high: int) -> int:
    if (value := _number(text, what)) % 1 or not low <= value <= high:
        raise ValueError(f"{what} must be a whole number from {low} to {high}")
    return int(value)
