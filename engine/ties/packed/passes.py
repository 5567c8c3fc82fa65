"""Passes over a circuit in shares of its dendrograms. Nothing here can overflow."""

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.ties.packed.circuit import Circuit
from dendrograph.engine.ties.sweep.tape import EVENT, LEFT, NONE, ONE, OTHER, RIGHT


def event_shares(circuit: Circuit, root: int) -> Floats:
    """Return, for each event, the share of the dendrograms of gate `root` that hold it."""
    flow, shares = np.zeros(root + 1), np.zeros(circuit.cluster.size)
    flow[root] = shares[: circuit.fixed] = 1
    _flow_down(circuit, flow, shares)
    return shares


@workspace_kernel
def _flow_down(circuit: Circuit, flow: Floats, shares: Floats) -> None:
    for number in range(flow.size - 1, 0, -1):
        if flow[number]:
            gate, own = circuit.gate[number], flow[number] * circuit.share[number]
            flow[gate[LEFT]] += own
            flow[gate[RIGHT]] += own
            if gate[EVENT] != NONE:
                shares[gate[EVENT]] += own
            if gate[OTHER] != NONE:
                flow[gate[OTHER]] += flow[number] - own


def most_hits(circuit: Circuit, roots: Ints, hits: Ints, chance: Floats) -> tuple[Ints, Floats]:
    """Give each event some `hits`, which it makes with some `chance`.

    Return, for each gate in `roots`, the most hits that one of its dendrograms can have, and the
    share that have them. With no hits at all, that is the share that survives every chance.
    """
    best, share = np.zeros(len(circuit.gate), np.int64), np.ones(len(circuit.gate))
    _recount(circuit, hits, chance, best, share)
    return best[roots] + hits[: circuit.fixed].sum(), share[roots]


@workspace_kernel
def _recount(circuit: Circuit, hits: Ints, chance: Floats, best: Ints, share: Floats) -> None:
    for number in range(ONE + 1, best.size):
        gate, own = circuit.gate[number], circuit.share[number]
        most = best[gate[LEFT]] + best[gate[RIGHT]]
        kept = own * share[gate[LEFT]] * share[gate[RIGHT]]
        if gate[EVENT] != NONE:
            most += hits[gate[EVENT]]
            kept *= chance[gate[EVENT]]
        if gate[OTHER] != NONE and best[gate[OTHER]] >= most:
            kept = (1 - own) * share[gate[OTHER]] + (kept if best[gate[OTHER]] == most else 0.0)
            most = best[gate[OTHER]]
        best[number], share[number] = most, kept
