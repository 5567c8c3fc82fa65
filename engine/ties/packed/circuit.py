"""The circuit: sums and products of merges, whose terms are the dendrograms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.ties.core import Core
from dendrograph.engine.ties.sweep.tape import EVENT, LEFT, NONE, ONE, OTHER, RIGHT, Tape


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
    gate, events = tape.gate[: root + 1], tape.events
    reached = np.zeros(root + 1, np.bool_)
    _reach(gate, reached)
    gate = gate[reached]
    number = np.r_[np.cumsum(reached) - 1, NONE]
    for column in (LEFT, RIGHT, OTHER):
        gate[:, column] = number[gate[:, column]]
    used = np.zeros(events.used[0], np.bool_)
    with_event = gate[:, EVENT] != NONE
    used[gate[with_event, EVENT]] = True
    gate[with_event, EVENT] = np.arange(with_event.sum())
    widths = np.diff(events.start[: used.size + 1])
    part = events.entry[: widths.sum()][np.repeat(used, widths)]
    height = events.value[: used.size][used]
    return Piece(gate, tape.share[: root + 1][reached], widths[used], part, height)


@workspace_kernel
def _reach(gate: Ints, reached: Bools) -> None:
    reached[ONE] = reached[-1] = True
    for number in range(len(gate) - 1, 0, -1):
        if reached[number]:
            reached[gate[number, LEFT]] = reached[gate[number, RIGHT]] = True
            reached[max(gate[number, OTHER], ONE)] = True


def assemble(core: Core, pieces: Sequence[Piece], weights: Floats) -> tuple[Circuit, Ints]:
    """Join a core's forced merges with sweeps of it. Return too the root gate of each sweep.

    The circuit's last gate is the sum of those, each in the proportion of its weight.
    """
    items, fixed_widths = core.forced.items, np.diff(core.forced.start)
    gates, roots = [], []
    gates_before, events_before = 0, fixed_widths.size
    for piece in pieces:
        shift = np.array([gates_before, gates_before, events_before, gates_before], np.int32)
        moves = piece.gate > np.array([ONE, ONE, NONE, NONE])
        gates.append(piece.gate + shift * moves)
        gates_before, events_before = (
            gates_before + len(piece.gate),
            events_before + len(piece.height),
        )
        roots.append(gates_before - 1)
    others = np.r_[NONE, gates_before + np.arange(len(roots) - 1)]
    gates.append(np.column_stack(np.broadcast_arrays(roots, ONE, NONE, others)).astype(np.int32))
    widths = np.concatenate([fixed_widths, *(piece.widths for piece in pieces)])
    part_keys = np.concatenate([core.key[core.forced.child], *(piece.part for piece in pieces)])
    start = np.r_[0, np.cumsum(widths)]
    keys = np.r_[core.key[:items], np.add.reduceat(part_keys, start[:-1])]
    distinct, first, place = np.unique(keys, return_index=True, return_inverse=True)
    number = np.argsort(np.argsort(first)).astype(np.int32)
    circuit = Circuit(
        items=items,
        fixed=fixed_widths.size,
        gate=np.concatenate(gates),
        share=np.concatenate([*(piece.share for piece in pieces), weights / np.cumsum(weights)]),
        start=start,
        part=number[np.searchsorted(distinct, part_keys)],
        cluster=number[place[items:]],
        height=np.concatenate([core.height[items:], *(piece.height for piece in pieces)]),
        key=keys[np.sort(first)],
    )
    return circuit, np.array(roots)


def clique_events(circuit: Circuit) -> Ints:
    return circuit.fixed + np.flatnonzero(np.diff(circuit.start[circuit.fixed :]) > 2)


def parts_of(circuit: Circuit, event: int) -> Ints:
    return circuit.part[circuit.start[event] : circuit.start[event + 1]]
