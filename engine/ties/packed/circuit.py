"""The circuit: sums and products of merges, whose terms are the dendrograms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints, starts
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.ties.core import Core
from dendrograph.engine.ties.hashing import KeyTable, remembered
from dendrograph.engine.ties.sweep.tape import EVENT, LEFT, NONE, ONE, OTHER, RIGHT, Tape
from dendrograph.engine.ties.workspace import entries

# By column of a gate: the value that means the same in every piece.
_UNSHIFTED = np.array([ONE, ONE, NONE, NONE], np.int32)


class Circuit(NamedTuple):
    """Gates and events, each after all that it refers to.

    A gate stands for a set of forests. Gate 0 holds the empty forest. Any other holds each forest
    of its LEFT gate beside each of its RIGHT gate and its EVENT, which together are its `share`;
    and the forests of its OTHER gate. EVENT and OTHER may be -1.

    Event `e` merges the clusters `part[start[e]:start[e + 1]]` into `cluster[e]` at `height[e]`.
    The first `fixed` events are in every dendrogram and in no gate; among them, one of more than
    two parts is a class of identical items. Any later one of more than two parts is a clique, and
    stands for every binary tree on them.

    Clusters are numbered from the items up, parts first. `key` has their set keys.
    """

    items: int
    fixed: int
    gate: Ints
    share: Floats
    start: Ints
    part: Ints
    cluster: Ints
    height: Floats
    key: Ints


class Piece(NamedTuple):
    """What one sweep's root gate reaches. The root is last, and parts are still set keys."""

    gate: Ints
    share: Floats
    widths: Ints
    part: Ints
    height: Floats


def pruned(tape: Tape, root: int) -> Piece:
    """Drop the gates and events of worlds that were thinned away, and of unused groups."""
    gates, (events, parts) = root + 1, tape.events.used
    room = Piece(
        np.empty((gates, 4), np.int32),
        np.empty(gates),
        np.empty(events, np.int64),
        np.empty(parts, np.int64),
        np.empty(events),
    )
    gates, events, parts = _copy_reached(tape, np.zeros(gates, np.int32), room)
    sizes = (gates, gates, events, parts, events)
    return Piece._make(array[:size].copy() for array, size in zip(room, sizes, strict=True))


@workspace_kernel
def _copy_reached(tape: Tape, number: Ints, piece: Piece) -> tuple[int, int, int]:
    """Copy what the last gate of `number` reaches; return the counts of gates, events and parts.

    `number` starts at 0, marks the gates that are reached, and ends as their new numbers.
    """
    number[ONE] = number[-1] = 1
    for old in range(number.size - 1, 0, -1):
        if number[old]:
            gate = tape.gate[old]
            number[gate[LEFT]] = number[gate[RIGHT]] = number[max(gate[OTHER], ONE)] = 1
    gates = events = parts = 0
    for old in range(number.size):
        if not number[old]:
            continue
        gate, new = tape.gate[old], piece.gate[gates]
        number[old] = gates
        piece.share[gates] = tape.share[old]
        gates += 1
        new[LEFT], new[RIGHT] = number[gate[LEFT]], number[gate[RIGHT]]
        new[OTHER] = NONE if gate[OTHER] == NONE else number[gate[OTHER]]
        new[EVENT] = NONE if gate[EVENT] == NONE else events
        if gate[EVENT] != NONE:
            keys = entries(tape.events, gate[EVENT])
            for key in keys:
                piece.part[parts] = key
                parts += 1
            piece.widths[events] = keys.size
            piece.height[events] = tape.events.value[gate[EVENT]]
            events += 1
    return gates, events, parts


def assemble(core: Core, pieces: Sequence[Piece], weights: Floats) -> tuple[Circuit, Ints]:
    """Join a core's forced merges with sweeps of it. Return too the root gate of each sweep.

    The circuit's last gate is the sum of those, each in the proportion of its weight.
    """
    items, fixed_widths = core.forced.items, np.diff(core.forced.start)
    gates, roots = [], []
    before, events = 0, fixed_widths.size
    for piece in pieces:
        shift = np.array([before, before, events, before], np.int32)
        gates.append(piece.gate + shift * (piece.gate > _UNSHIFTED))
        before += len(piece.gate)
        events += len(piece.height)
        roots.append(before - 1)
    sums = [(root, ONE, NONE, before + i - 1 if i else NONE) for i, root in enumerate(roots)]
    start = starts(np.concatenate([fixed_widths, *(piece.widths for piece in pieces)]))
    part_keys = np.concatenate([core.key[core.forced.child], *(piece.part for piece in pieces)])
    # The items, each event's cluster, and each part, in one list that turns into numbers.
    keys = np.concatenate([core.key[:items], np.add.reduceat(part_keys, start[:-1]), part_keys])
    number = np.empty(keys.size, np.int32)
    distinct = _renumber(KeyTable.holding(items + events), keys, number)
    circuit = Circuit(
        items=items,
        fixed=fixed_widths.size,
        gate=np.concatenate([*gates, np.array(sums, np.int32)]),
        share=np.concatenate([*(piece.share for piece in pieces), weights / weights.cumsum()]),
        start=start,
        part=number[items + events :],
        cluster=number[items : items + events],
        height=np.concatenate([core.height[items:], *(piece.height for piece in pieces)]),
        key=keys[:distinct].copy(),
    )
    return circuit, np.array(roots)


@workspace_kernel
def _renumber(table: KeyTable, keys: Ints, number: Ints) -> int:
    """Number the distinct `keys` in order of first use, move them to the front, and count them."""
    for place in range(keys.size):
        number[place] = remembered(table, keys[place], table.state[1])
        keys[number[place]] = keys[place]
    return int(table.state[1])


def clique_events(circuit: Circuit) -> Ints:
    return circuit.fixed + np.flatnonzero(np.diff(circuit.start[circuit.fixed :]) > 2)


def parts_of(circuit: Circuit, event: int) -> Ints:
    return circuit.part[circuit.start[event] : circuit.start[event + 1]]
