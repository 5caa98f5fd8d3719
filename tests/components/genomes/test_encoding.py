import numpy as np
import pytest

from components.genomes.encoding import Encoding


@pytest.fixture
def encoding():
    made = Encoding.__new__(Encoding)
    made.senses, made.actions = ["a", "b"], ["go"]
    return made


def test_layers_become_links_with_the_outputs_numbered_first(encoding):
    circuit = encoding.layered(np.array([[1.0, 2], [3, 4]]), np.array([[5.0], [6], [7]]))
    # Sources: a, b, the bias, then the output and the two hidden neurons.
    assert circuit.source.tolist() == [0, 0, 1, 1, 4, 5, 2] and circuit.target.tolist() == [1, 2, 1, 2, 0, 0, 0]
    assert circuit.weight.tolist() == [1, 2, 3, 4, 5, 6, 7] and circuit.level.tolist() == [1, 0, 0]


@pytest.mark.parametrize(("shape", "said"), [((2, 2), "each of the actions"), ((4, 1), "has 4 rows; give 2")])
def test_layers_of_the_wrong_shape_are_refused(encoding, shape, said):
    with pytest.raises(ValueError, match=said):
        encoding.layered(np.zeros(shape))
