"""Adds the parentheses that an expression needs where it is put, and no others."""

import ast

import libcst as cst

_BINARY = {
    cst.BitOr: 7,
    cst.BitXor: 8,
    cst.BitAnd: 9,
    cst.LeftShift: 10,
    cst.RightShift: 10,
    cst.Add: 11,
    cst.Subtract: 11,
    cst.Power: 14,
}
_LOOSE = {cst.NamedExpr: 0, cst.Yield: 0, cst.Tuple: 0, cst.GeneratorExp: 0, cst.Lambda: 1, cst.IfExp: 2}
_LOOSE |= {cst.Comparison: 6, cst.Await: 15}
_ATOM = 16
_BLANK = cst.Module([])


def text_of(node: cst.CSTNode) -> str:
    return _BLANK.code_for_node(node)


def _binding(node: cst.CSTNode) -> int:
    match node:
        case cst.BooleanOperation(operator=operator):
            return 3 if isinstance(operator, cst.Or) else 4
        case cst.UnaryOperation(operator=sign):
            return 5 if isinstance(sign, cst.Not) else 13
        case cst.BinaryOperation(operator=symbol):
            return _BINARY.get(type(symbol), 12)
    return _LOOSE.get(type(node), _ATOM)


def _needed(above: cst.CSTNode, slot: cst.CSTNode) -> int:
    """How tightly an expression must bind to take the place of `slot`."""
    match above:
        case cst.Attribute() | cst.Subscript() | cst.Call() | cst.Await():
            return _ATOM
        case cst.BooleanOperation() | cst.UnaryOperation():
            return _binding(above)
        case cst.BinaryOperation():
            return _binding(above) + (slot is above.right)
        case cst.Comparison() | cst.ComparisonTarget() | cst.StarredElement() | cst.StarredDictElement():
            return 7
        case cst.IfExp():
            return 2 if slot is above.orelse else 3
        case cst.CompFor() | cst.CompIf() | cst.WithItem():
            return 3
        case cst.Arg(star=star) if star:
            return 7
        case cst.FormattedStringExpression():
            return 2
    return 0 if type(slot) in _LOOSE and not getattr(slot, "lpar", None) and not _binding(slot) else 1


def parenthesized(node: cst.BaseExpression) -> cst.BaseExpression:
    return node.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])


def bare(node: cst.BaseExpression) -> cst.BaseExpression:
    """`node` without the parentheses that only its old place needed."""
    is_optional = node.lpar and _binding(node) and "\n" not in text_of(node)
    return node.with_changes(lpar=(), rpar=()) if is_optional else node


def fitted(node: cst.BaseExpression, above: cst.CSTNode, slot: cst.CSTNode) -> cst.BaseExpression:
    """`node`, ready to stand where `slot` does."""
    return parenthesized(node) if not node.lpar and _binding(node) < _needed(above, slot) else node


def is_atom(node: cst.BaseExpression) -> bool:
    return _binding(node) == _ATOM and not isinstance(node, cst.ConcatenatedString)


def self_contained(node: cst.BaseExpression) -> cst.BaseExpression:
    """`node`, parenthesized if it has line breaks that only the brackets around it made legal."""
    if not node.lpar and "\n" in (text := text_of(node)):
        try:
            ast.parse(text)
        except SyntaxError:
            return parenthesized(node)
    return node
