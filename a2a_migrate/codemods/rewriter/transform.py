"""Applies edits to a LibCST tree, innermost first, rebuilding only the paths that lead to them."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import libcst as cst

from a2a_migrate.analysis.module import Module
from a2a_migrate.analysis.syntax import end, parent, start
from a2a_migrate.codemods.edits import (
    Append,
    Code,
    Comment,
    Edit,
    Guard,
    InsertAfter,
    InsertBefore,
    Remove,
    Rename,
    Replace,
)
from a2a_migrate.codemods.overlap import discards
from a2a_migrate.codemods.rewriter import blocks
from a2a_migrate.codemods.rewriter.imports import Names
from a2a_migrate.codemods.rewriter.layout import Shift, Wrapper
from a2a_migrate.codemods.rewriter.lists import items_field, relisted
from a2a_migrate.codemods.rewriter.locate import Locator
from a2a_migrate.codemods.rewriter.parentheses import fitted, is_atom, self_contained
from a2a_migrate.codemods.rewriter.templates import Builder, is_argument

_ITEMS = (cst.Arg, cst.Element, cst.StarredElement, cst.DictElement, cst.StarredDictElement, cst.Param)
_STATEMENTS = (cst.BaseSmallStatement, cst.BaseCompoundStatement)
_OWN_PARENTHESES = (cst.Tuple, cst.GeneratorExp)
_BLOCKS = (cst.Module, cst.IndentedBlock, cst.SimpleStatementSuite)
_COMMENTABLE = (cst.BaseStatement, cst.ExceptHandler, cst.ExceptStarHandler, cst.MatchCase)


class Rewriter(cst.CSTTransformer):
    def __init__(
        self, module: Module, tree: cst.Module, edits: list[Edit], spell: Callable[[str, ast.AST], str]
    ) -> None:
        super().__init__()
        self._module, self._tree, self._spell = module, tree, spell
        self._locate = Locator(module.tree, tree)
        self._parents = self._locate.parents
        self._wrapper = Wrapper(tree, module.lines)
        self._quote = _usual_quote(module)
        self._edits: dict[cst.CSTNode, list[Edit]] = defaultdict(list)
        self._rebuilt: dict[cst.CSTNode, Any] = {}
        self._dirty: set[cst.CSTNode] = set()
        self._to_tidy: set[cst.CSTNode] = set()
        for edit in sorted(edits, key=lambda edit: (not discards(edit), isinstance(edit, Replace))):
            self._edits[host := self._host(edit)].append(edit)
            self._dirty.update(self._lineage(host))
            if not isinstance(edit, Comment | InsertBefore | InsertAfter):
                self._to_tidy.add(self._commentable(host))

    def run(self) -> cst.Module:
        return self._tree.visit(self)

    def _lineage(self, node: cst.CSTNode | None) -> Iterator[cst.CSTNode]:
        while node:
            yield node
            node = self._parents.get(node)

    def _commentable(self, node: cst.CSTNode) -> cst.CSTNode:
        return next((above for above in self._lineage(node) if isinstance(above, _COMMENTABLE)), self._tree)

    def _host(self, edit: Edit) -> cst.CSTNode:
        """The node on which an edit acts, which for some is the list item or line around its target."""
        node = self._locate(parent(edit.node) if isinstance(edit.node, ast.alias) else edit.node)
        if isinstance(edit, Comment):
            return self._commentable(node)
        if isinstance(edit, Append) and isinstance(node, cst.FunctionDef):
            self._parents[node.params] = node
            return node.params
        acts_on_item = isinstance(edit, Remove) or (isinstance(edit, Replace) and edit.code and is_argument(edit.code))
        above = self._parents.get(node)
        return above if acts_on_item and isinstance(above, _ITEMS) and not isinstance(node, _ITEMS) else node

    def on_visit(self, node: cst.CSTNode) -> bool:
        return node in self._dirty and node not in self._rebuilt

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        pass

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        pass

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> cst.CSTNodeT:
        if original_node not in self._dirty:
            return original_node
        if original_node not in self._rebuilt:
            node = self._without_removed(original_node, updated_node)
            for edit in self._edits.get(original_node, ()):
                node = self._applied(edit, original_node, node)
            if original_node in self._to_tidy and original_node is not self._tree:
                node = self._tidied(original_node, node)
            self._rebuilt[original_node] = node
        result: cst.CSTNodeT = self._rebuilt[original_node]
        return result

    def _is_removed(self, node: cst.CSTNode) -> bool:
        if any(isinstance(edit, Remove) for edit in self._edits.get(node, ())):
            return True
        return isinstance(node, cst.BooleanOperation) and self._is_removed(node.left) and self._is_removed(node.right)

    def _without_removed(self, original: Any, node: Any) -> Any:
        """Carry out the edits that only a node's container can: removals, and anything done to statements."""
        if isinstance(original, _BLOCKS):
            return self._edited_block(original, node)
        if isinstance(original, cst.BooleanOperation):
            if not any(sides := [self._is_removed(original.left), self._is_removed(original.right)]):
                return node
            neutral = cst.Name(str(isinstance(original.operator, cst.And)))
            return self._in_slot(neutral if all(sides) else node.right if sides[0] else node.left, original)
        for name in ("args", "elements", "params", "kwonly_params"):
            items = getattr(original, name, None)
            if isinstance(items, tuple | list) and any(map(self._is_removed, items)):
                pairs = zip(items, getattr(node, name), strict=True)
                node = relisted(node, [new for old, new in pairs if not self._is_removed(old)], name)
        return node

    def _applied(self, edit: Edit, original: cst.CSTNode, node: Any) -> Any:
        if isinstance(edit, Names):
            return edit.applied(node)
        if edit.code is None or (
            isinstance(original, _STATEMENTS) and isinstance(edit, Replace | InsertBefore | InsertAfter)
        ):
            return node
        build = self._builder(edit, original, node)
        match edit:
            case Comment():
                return blocks.with_comments_above(node, [f"# {edit.code.template}"])
            case Rename():
                return node.with_changes(name=cst.Name(edit.code.template))
            case Guard():
                guard = build.expression(edit.code)
                if node.guard:
                    joined = cst.BooleanOperation(guard, cst.And(), node.guard)
                    guard = joined.with_changes(
                        left=fitted(guard, joined, guard), right=fitted(node.guard, joined, guard)
                    )
                space = cst.SimpleWhitespace(" ")
                return node.with_changes(guard=guard, whitespace_before_if=space, whitespace_after_if=space)
            case Append() if isinstance(node, cst.ClassDef):
                body = (
                    node.body
                    if isinstance(node.body, cst.IndentedBlock)
                    else cst.IndentedBlock(blocks.one_per_line(cst.ensure_type(node.body, cst.SimpleStatementSuite)))
                )
                added = [
                    line.with_changes(leading_lines=[cst.EmptyLine(indent=False)])
                    for line in build.statements(edit.code)
                ]
                return node.with_changes(body=body.with_changes(body=[*body.body, *added]))
            case Append():
                makers: dict[type, Callable[[Code], cst.CSTNode]] = {
                    cst.Call: build.argument,
                    cst.Dict: build.item,
                    cst.Parameters: build.parameter,
                }
                item = (
                    makers[type(node)](edit.code) if type(node) in makers else cst.Element(build.expression(edit.code))
                )
                return relisted(node, [*getattr(node, items_field(node)), item])
        if isinstance(node, cst.Arg):
            new = build.argument(edit.code)
            equal = node.equal if node.keyword and new.keyword else new.equal
            return node.with_changes(keyword=new.keyword, equal=equal, star=new.star, value=new.value)
        if isinstance(node, cst.Param):
            kept = {name: getattr(node, name) for name in ("comma", "whitespace_after_param")}
            return build.parameter(edit.code).with_changes(**kept)
        if isinstance(original, cst.MatchPattern):
            return build.pattern(edit.code)
        return self._in_slot(build.expression(edit.code), original)

    def _in_slot(self, value: cst.BaseExpression, original: Any) -> cst.BaseExpression:
        is_own = isinstance(original, _OWN_PARENTHESES)
        spans_lines = any(isinstance(p.whitespace_after, cst.ParenthesizedWhitespace) for p in original.lpar)
        if original.lpar and not is_own and not value.lpar and (spans_lines or not is_atom(value)):
            value = value.with_changes(lpar=original.lpar, rpar=original.rpar)
        above = self._parents[original]
        return fitted(value if isinstance(above, _ITEMS) else self_contained(value), above, original)

    def _builder(self, edit: Edit, original: cst.CSTNode, current: Any) -> Builder:
        def captured(node: ast.AST) -> Any:
            peer = self._locate(node)
            if node is edit.node:
                if peer is not original:
                    return current.value
                is_grouped = isinstance(current, cst.BaseExpression) and not isinstance(current, _OWN_PARENTHESES)
                return self_contained(current.with_changes(lpar=(), rpar=())) if is_grouped else current
            result: Any = peer.visit(self)
            shift = self._indent_at(edit.node) - self._indent_at(node)
            return result.visit(Shift(shift)) if shift and start(node)[0] != end(node)[0] else result

        strings = (node for node in self._lineage(self._parents.get(original)) if isinstance(node, cst.FormattedString))
        outer = next(strings, None)
        quote = self._quote if outer is None else "'" if '"' in outer.end else '"'
        return Builder(captured, lambda name: self._spell(name, edit.node), quote)

    def _indent_at(self, node: ast.AST) -> int:
        line = self._module.lines[start(node)[0] - 1]
        return len(line) - len(line.lstrip())

    def _depth(self, node: cst.CSTNode) -> int:
        return sum(isinstance(above, cst.IndentedBlock | cst.MatchCase) for above in self._lineage(node))

    def _tidied(self, original: cst.CSTNode, node: Any) -> cst.CSTNode:
        if node is not original and (lost := self._lost_comments(original, node)):
            node = blocks.with_comments_above(node, lost)
        return self._wrapper.wrapped(node, self._depth(original))

    def _lost_comments(self, original: cst.CSTNode, node: cst.CSTNode) -> list[str]:
        if hasattr(original, "body") and not isinstance(original, cst.SimpleStatementLine):
            head = {"body": cst.IndentedBlock([])} | ({"orelse": None} if isinstance(original, cst.If) else {})
            original, node = original.with_changes(**head), node.with_changes(**head)
        return blocks.lost_comments(original, [node]) if "#" in self._tree.code_for_node(original) else []

    def _edited_block(self, original: Any, node: Any) -> Any:
        is_suite = isinstance(original, cst.SimpleStatementSuite)
        pairs = [(original, node)] if is_suite else zip(original.body, node.body, strict=True)
        lines: list[tuple[Any, blocks.LineEdits | None]] = []
        for old, new in pairs:
            is_simple = isinstance(old, cst.SimpleStatementLine | cst.SimpleStatementSuite)
            edits = [self._line_edits(one) for one in (old.body if is_simple else [old])] if old in self._dirty else []
            split = blocks.one_per_line(new) if is_simple and any(edits) else [new]
            lines += zip(split, edits if any(edits) else [None], strict=True)
        if not any(edits for _, edits in lines):
            return node
        body, orphans = blocks.edited_block(lines)
        if is_suite:
            return cst.IndentedBlock(body, footer=orphans)
        return node.with_changes(body=body, footer=[*orphans, *node.footer])

    def _line_edits(self, statement: cst.CSTNode) -> blocks.LineEdits | None:
        result = blocks.LineEdits()
        for edit in self._edits.get(statement, ()):
            if isinstance(edit, Remove):
                result.instead = []
            elif edit.code and isinstance(edit, Replace | InsertBefore | InsertAfter):
                built = self._builder(edit, statement, None).statements(edit.code)
                lines: list[Any] = [self._wrapper.wrapped(line, self._depth(statement)) for line in built]
                if edit.code.template.startswith("\n"):
                    lines[0] = lines[0].with_changes(leading_lines=[cst.EmptyLine(indent=False)])
                if isinstance(edit, Replace):
                    result.instead = lines
                else:
                    (result.before if isinstance(edit, InsertBefore) else result.after).extend(lines)
        return result if result != blocks.LineEdits() else None


def _usual_quote(module: Module) -> str:
    firsts = [
        module.lines[node.lineno - 1][node.col_offset : node.col_offset + 1]
        for node in module.nodes(ast.Constant)
        if isinstance(node.value, str) and node.lineno == node.end_lineno
    ]
    return "'" if firsts.count("'") > firsts.count('"') else '"'
