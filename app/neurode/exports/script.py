"""A NumPy script that computes a network's outputs."""

from textwrap import indent

from neurode.exports.program import column_names, program_of
from neurode.exports.source import Source
from neurode.model.base import Floats
from neurode.model.data import as_matrix

_SAMPLE_ROWS = 4
_SCRIPT = '''"""A network drawn in Neurode. Each W has a row per source and a column per neuron."""

import numpy as np

INPUTS = {inputs!r}
OUTPUTS = {outputs!r}

{constants}


def predict(rows):
    """Takes rows of INPUTS, and gives rows of OUTPUTS."""
    x = np.array(rows, dtype=float, ndmin=2)

{body}
    return y


if __name__ == "__main__":
    print(predict({sample}))
'''


def _literal(values: Floats) -> str:
    if values.ndim == 1:
        return f"np.array({values.tolist()})"
    rows = "".join(f"    {row},\n" for row in values.tolist())
    return f"np.array([\n{rows}])"


def as_script(source: Source) -> bytes:
    network, data, _ = source.standing()
    program, rows = program_of(network), data.inputs[:_SAMPLE_ROWS]
    sample = as_matrix(rows, network.inputs, "input").tolist() or [[0] * len(network.inputs)]
    return _SCRIPT.format(
        inputs=column_names(network, network.inputs),
        outputs=column_names(network, network.outputs),
        constants="\n".join(f"{name} = {_literal(values)}" for name, values in program.constants.items()),
        body=indent("\n\n".join(map("\n".join, program.paragraphs)), "    "),
        sample=sample,
    ).encode()
