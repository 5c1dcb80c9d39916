"""Finds the LibCST node for an `ast` node by descending both trees side by side, only where asked."""

import ast
from collections.abc import Iterator

import libcst as cst

from a2a_migrate.analysis.syntax import parent, start
from a2a_migrate.codemods.bundle import RewriteError

_AST_PEERS = (ast.expr, ast.stmt, ast.keyword, ast.arg, ast.pattern, ast.ExceptHandler, ast.match_case)
_CST_PEERS = (
    cst.BaseExpression,
    cst.BaseSmallStatement,
    cst.BaseCompoundStatement,
    cst.Param,
    cst.MatchPattern,
    cst.MatchStar,
    cst.ExceptHandler,
    cst.ExceptStarHandler,
    cst.MatchCase,
)
_TRIVIA = (cst.BaseParenthesizableWhitespace, cst.EmptyLine, cst.TrailingWhitespace, cst.Comma, cst.LeftParen)
_TRIVIA += (cst.RightParen,)  # type: ignore[assignment]
_NOT_CHILDREN = ("attr", "keyword", "name", "rest", "default")


def _is_peer(node: ast.AST) -> bool:
    """Whether LibCST has one node for this one."""
    above = parent(node)
    if isinstance(node, ast.Tuple) and isinstance(above, ast.Subscript) and above.slice is node:
        return bool(node.elts) and start(node) != start(node.elts[0])
    is_text = isinstance(above, ast.JoinedStr) or getattr(above, "format_spec", None) is node
    return isinstance(node, _AST_PEERS) and not is_text and not isinstance(node, ast.Starred | ast.Slice)


def _ast_children(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if "parent" in child.__dict__:
            yield from [child] if _is_peer(child) else _ast_children(child)


def _position(node: ast.AST) -> tuple[int, int]:
    return start(node.pattern if isinstance(node, ast.match_case) else node)


class Locator:
    def __init__(self, tree: ast.Module, peer: cst.Module) -> None:
        self._found: dict[ast.AST, cst.CSTNode] = {tree: peer}
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}

    def __call__(self, node: ast.AST) -> cst.CSTNode:
        if isinstance(node, ast.Starred):
            return self.parents[self(node.value)]
        if node not in self._found:
            above = parent(node)
            while not isinstance(above, ast.Module) and not _is_peer(above):
                above = parent(above)
            own = list(_ast_children(above))
            # Before Python 3.12, positions inside an f-string cannot be trusted.
            own = own if isinstance(above, ast.JoinedStr) else sorted(own, key=_position)
            peers = list(self._cst_children(self(above)))
            if len(own) != len(peers) or node not in own:
                raise RewriteError(f"line {start(node)[0]}: Python and LibCST read this differently")
            self._found.update(zip(own, peers, strict=True))
        return self._found[node]

    def _cst_children(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        names = () if isinstance(node, cst.AsName | cst.TypeAlias) else _NOT_CHILDREN
        names += ("key",) if isinstance(node, cst.MatchKeywordElement) else ()  # type: ignore[assignment]
        skipped = [getattr(node, name, None) for name in names]
        for child in node.children:
            if isinstance(child, _TRIVIA) or any(child is name for name in skipped):
                continue
            self.parents[child] = node
            yield from [child] if self._is_cst_peer(child, node) else self._cst_children(child)
            if isinstance(child, cst.Param) and child.default:  # For `ast`, a default stands beside its parameter.
                self.parents[child.default] = child
                yield child.default

    @staticmethod
    def _is_cst_peer(node: cst.CSTNode, above: cst.CSTNode) -> bool:
        if isinstance(node, cst.Arg):
            return node.keyword is not None or node.star == "**"
        if isinstance(node, cst.BooleanOperation) and isinstance(above, cst.BooleanOperation):
            return bool(node.lpar) or type(node.operator) is not type(above.operator)
        if isinstance(above, cst.ConcatenatedString) or isinstance(node, cst.StarredElement):
            return False
        return isinstance(node, _CST_PEERS)
