"""The types worked out so far, and how those that depend on each other are settled."""

import ast
import sys
from dataclasses import dataclass, field

from a2a_migrate.analysis.types import ANY, NOTHING, Infer, Type

_MAX_DEPTH = 300
_ROUNDS = 3  # A recursive function can wrap its argument without end.


@dataclass
class Memory:
    """Finds each cycle as Tarjan's algorithm does, and goes round it until no type in it changes."""

    known: dict[ast.AST, Type] = field(default_factory=dict)
    follows_callbacks: bool = True
    _open: dict[ast.AST, int] = field(default_factory=dict)  # Asked for and not yet settled, each with its place
    _guesses: dict[ast.AST, Type] = field(default_factory=dict)
    _leant_on: int = sys.maxsize  # The first place in `_open` on which the current answer rests
    _depth: int = 0

    def work_out(self, node: ast.AST, infer: Infer) -> Type:
        if node in self._open:
            self._leant_on = min(self._leant_on, self._open[node])
            return self._guesses.get(node, NOTHING)
        if self._depth == _MAX_DEPTH:
            return ANY
        outer = self._leant_on
        self._depth += 1
        try:
            return self._settle(node, infer)
        except RecursionError:  # Python 3.12 has a limit of its own for calls through C.
            return ANY
        finally:
            self._depth -= 1
            self._leant_on = min(outer, self._leant_on) if node in self._open else outer
            if not self._depth:
                self._open.clear()  # Only an exception leaves anything.

    def _settle(self, node: ast.AST, infer: Infer) -> Type:
        place = len(self._open)
        cycle: dict[ast.AST, Type] = {}
        for _ in range(_ROUNDS):
            self._open[node], self._leant_on = place, sys.maxsize
            result = self._guesses[node] = infer(node)
            if self._leant_on < place:
                return result
            previous, cycle = cycle, {}
            while len(self._open) > place:
                member, _ = self._open.popitem()
                cycle[member] = self._guesses.get(member, ANY)
            if self._leant_on > place or cycle == previous:
                break
        self.known |= cycle
        return result
