"""The corpus, written in other ways that mean the same, must still migrate to programs that behave the same."""

import ast
import random
import shutil

import libcst as cst
import pytest

from tests.programs import apply, manual_findings, run_on_1x
from tests.sdks import ROOT

PROGRAMS = sorted(main.parent for main in (ROOT / "corpus" / "programs").glob("*/main.py"))


def with_aliases(source, chance):
    """Import some of the SDK's names under other names."""
    tree = ast.parse(source)
    imports = (node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module.startswith("a2a."))
    aliases = {alias.name: alias for node in imports for alias in node.names if not alias.asname and chance() < 0.4}
    for alias in aliases.values():
        alias.asname = f"{alias.name}_"
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in aliases:
            node.id += "_"
    return ast.unparse(tree)


class Reshape(cst.CSTTransformer):
    """Scatters parentheses, line breaks and comments."""

    def __init__(self, chance):
        self.chance = chance
        self.comments = []

    def line_break(self):
        self.comments.append(f"# remark {len(self.comments)}.")
        remark = cst.TrailingWhitespace(cst.SimpleWhitespace("  "), cst.Comment(self.comments[-1]))
        return cst.ParenthesizedWhitespace(remark, indent=True, last_line=cst.SimpleWhitespace("    "))

    def visit_FormattedString(self, node):
        return False

    visit_ImportFrom = visit_Import = visit_Decorator = visit_AssignTarget = visit_FormattedString

    def parenthesize(self, _, node):
        if node.lpar or self.chance() > 0.15:
            return node
        opening = cst.LeftParen(self.line_break()) if self.chance() < 0.3 else cst.LeftParen()
        return node.with_changes(lpar=[opening], rpar=[cst.RightParen()])

    leave_Attribute = leave_Comparison = leave_Subscript = parenthesize

    def leave_Call(self, original, node):
        is_generator = node.args and isinstance(node.args[0].value, cst.GeneratorExp)
        if node.args and not is_generator and self.chance() < 0.3:
            arguments = [arg.with_changes(comma=cst.Comma(whitespace_after=self.line_break())) for arg in node.args]
            node = node.with_changes(args=arguments, whitespace_before_args=self.line_break())
        return self.parenthesize(original, node)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.name)
def test_reshaped_program(program, seed, tmp_path):
    folder = shutil.copytree(program, tmp_path / "program")
    chance = random.Random(f"{program.name} {seed}").random
    comments = {}
    for path in sorted(folder.rglob("*.py")):
        reshape = Reshape(chance)
        path.write_text(cst.parse_module(with_aliases(path.read_text(), chance)).visit(reshape).code)
        comments[path] = reshape.comments
    assert manual_findings(apply(folder)) == []
    result = run_on_1x(folder / "main.py")
    assert result.out == (program / "expected.txt").read_text(), result.err
    assert all(comment in path.read_text() for path in comments for comment in comments[path])
