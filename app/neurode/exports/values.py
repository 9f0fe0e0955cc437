"""A run's table with every digit, for a spreadsheet."""

from neurode.explain.markup import PLAIN
from neurode.exports.blocks import Block, blocks_as_csv
from neurode.exports.excerpt import Length, excerpt_of
from neurode.exports.source import Source
from neurode.exports.table import table_of

SHEET_LENGTH = Length(steps=2000, size=100_000)


def as_values_csv(source: Source) -> bytes:
    """A table for each stretch. What is left out is said at the end."""
    excerpt = excerpt_of(source, SHEET_LENGTH, explains=False)
    blocks: list[Block] = []
    notes = []
    for stretch in excerpt.stretches:
        setter = source.setter(stretch.setup)
        table = table_of(stretch, setter, source.main_neuron(stretch.setup.network), is_sheet=True)
        blocks.append([[PLAIN.sign(column.sign) for column in table.columns], *table.rows])
        notes += [setter.say(note) for note in (*excerpt.notes, table.note) if note]
    if notes:
        blocks.append([[note] for note in dict.fromkeys(notes)])
    return blocks_as_csv(blocks, source.view)
