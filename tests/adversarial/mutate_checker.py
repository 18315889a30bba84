"""Mutation testing of the checker. Run it by hand, from the project's folder, on a system that can fork:

    nice python tests/adversarial/mutate_checker.py [--sample 10] [--seconds 0.5] [--again LOG] [TESTS ...]

Every `require` is dropped in turn, and every need that a rule yields. Of the other mutants a seeded sample
is taken from each file. A mutant meets only the tests that cover its line, the quickest first; and a
dropped `require` meets only those in which it refuses something, since no other can tell. A mutant is

    killed      if one fails, or hangs;
    survived    if all pass;
    outlasted   if all pass that fit in its seconds;
    uncovered   if no test reaches its line;
    invalid     if it cannot be put in place.

Only the bodies of functions are mutated. Tests that ask a worker process do not see a mutant.
"""

import argparse
import ast
import collections
import copy
import gc
import importlib
import inspect
import os
import pickle
import pkgutil
import random
import signal
import sys
import time
import traceback
import types
from dataclasses import dataclass
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol

import workbench
from workbench.checker.errors import Rejected
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.library import entries

CHECKER = Path(workbench.__file__).parent / "checker"
TESTS = [
    "tests/checker",
    *(f"tests/adversarial/test_{name}.py" for name in ("building_blocks", "every_check", "instantiation")),
    *("tests/adversarial/test_hostile_derivations.py", "tests/prover/test_citing.py"),
    *(
        "tests/prover/test_small_rules.py",
        "tests/backends/test_smtlib.py",
        "tests/results/test_certificates.py",
    ),
    *(f"tests/theories/{name}/test_procedures.py" for name in ("bounds", "online")),
]
FLIPPED = {
    **{ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq},
    **{ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is},
}
SWAPPED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "and": "or", "or": "and"}
FAULT = 70  # the exit status of a copy in which this script itself fails
HANG = 3  # seconds of computation past a mutant's own


@dataclass
class Mutant:
    path: Path
    kind: str
    old: ast.AST
    new: ast.AST
    statement: ast.stmt

    def __str__(self):
        old, new = (" ".join(ast.unparse(node).split())[:110] for node in (self.old, self.new))
        change = f"{old}  =>  {new}" if self.kind not in ("require", "need") else old
        return (
            f"{self.path.relative_to(CHECKER)}:{self.old.lineno}:{self.old.col_offset} {self.kind}: {change}"
        )


def replacements(node, yields_needs):
    """Each kind of change to one node, with what takes its place."""
    match node:
        case ast.Call(ast.Name("require"), [condition, _]):
            yield "require", condition  # it may bind a name
        case ast.Call(ast.Name(name)) if "require_" in name:
            yield "require", ast.Constant(None)
        case ast.YieldFrom(ast.Tuple(parts)) if yields_needs:
            for part in parts:
                yield "need", ast.YieldFrom(ast.Tuple([p for p in parts if p is not part], ast.Load()))
        case ast.Yield() | ast.YieldFrom() if yields_needs:
            yield "need", ast.YieldFrom(ast.Tuple([], ast.Load()))
        case ast.Compare(left, ops, rest):
            for i, op in enumerate(ops):
                yield "comparison", ast.Compare(left, [*ops[:i], FLIPPED[type(op)](), *ops[i + 1 :]], rest)
        case ast.BoolOp(op, parts):
            yield "connective", ast.BoolOp(ast.Or() if isinstance(op, ast.And) else ast.And(), parts)
        case ast.Constant(bool(value)):
            yield "constant", ast.Constant(not value)
        case ast.Constant(int(value)):
            yield "constant", ast.Constant(value + 1)
        case ast.Constant(str(value)) if value in SWAPPED:
            yield "constant", ast.Constant(SWAPPED[value])
        case ast.If() | ast.IfExp():
            negated = copy.copy(node)
            negated.test = ast.UnaryOp(ast.Not(), node.test)
            yield "negation", negated


def mutants_in(path, node, function=None, statement=None):
    if isinstance(node, ast.FunctionDef):
        children, function = node.body, node
    else:
        children = ast.iter_child_nodes(node)
        statement = node if isinstance(node, ast.stmt) else statement
    if function:
        for kind, new in replacements(node, "rules" in path.parts or function.name == "_own_conditions"):
            yield Mutant(path, kind, node, new, statement)
    for child in children:
        yield from mutants_in(path, child, function, statement)


def chosen(trees, sample):
    """All that drop a check, and then a sample of the others."""
    checks, others = [], []
    for path, tree in trees.items():
        found = list(mutants_in(path, tree))
        checks += [mutant for mutant in found if mutant.kind in ("require", "need")]
        rest = [mutant for mutant in found if mutant.kind not in ("require", "need")]
        others += random.Random(path.name).sample(rest, min(sample, len(rest)))
    return checks + others


def outer_functions(code):
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            is_class = not inner.co_flags & inspect.CO_OPTIMIZED
            yield from outer_functions(inner) if is_class else [inner]


def install(mutant, tree, functions):
    """Swap the code of the live function, so that every name for it sees the change."""

    class Change(ast.NodeTransformer):
        def visit(self, node):
            return ast.copy_location(mutant.new, node) if node is mutant.old else self.generic_visit(node)

    module = compile(ast.fix_missing_locations(Change().visit(tree)), str(mutant.path), "exec")
    before = [code for code in outer_functions(module) if code.co_firstlineno <= mutant.old.lineno]
    code = max(before, key=lambda each: each.co_firstlineno)
    live = functions[code.co_filename, code.co_firstlineno, code.co_name]
    assert live, f"{code.co_name} is not loaded"
    for function in live:
        function.__code__ = code


def forked(job, *arguments):
    """The job's result from a copy of this process, or None if that dies."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(pickle.dumps(job(*arguments)))
        except Exception:
            traceback.print_exc()
            os._exit(FAULT)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        result = pipe.read()
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == FAULT:
        return "invalid"
    return pickle.loads(result) if result else None


def passes(item):
    return not any(report.failed for report in runtestprotocol(item, log=False))


class Campaign:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, options):
        self.options = options
        self.trees = {path: ast.parse(path.read_text()) for path in sorted(CHECKER.rglob("*.py"))}
        self.functions, self.caches = collections.defaultdict(list), []

    def import_everything(self):
        for module in pkgutil.walk_packages(workbench.__path__, "workbench."):
            if module.name.split(".")[1] in ("checker", "prover", "queries") or "procedures" in module.name:
                importlib.import_module(module.name)
        entries()
        read(parse("x > 0"))
        for each in gc.get_objects():
            if type(each) is types.FunctionType:
                code = each.__code__
                self.functions[code.co_filename, code.co_firstlineno, code.co_name].append(each)
            elif type(each).__name__ == "_lru_cache_wrapper" and ".checker." in each.__module__:
                self.caches.append(each)
        gc.freeze()

    def clear_caches(self):
        for cache in self.caches:
            cache.cache_clear()

    def covering(self, items):
        """For each line, the passing tests that run it, with their seconds; and those that it refuses in."""
        tracer, seconds = coverage.Coverage(data_file=None, include=[f"{CHECKER}/*"]), {}
        refusing = collections.defaultdict(set)

        def record(*_):
            for frame, line in traceback.walk_stack(sys._getframe()):
                refusing[frame.f_code.co_filename, line].add(position)

        Rejected.__init__ = record
        tracer.start()
        for position, item in enumerate(items):
            self.clear_caches()
            tracer.switch_context(str(position))
            start = time.process_time()
            if passes(item):
                seconds[position] = time.process_time() - start
        tracer.stop()
        return refusing, {
            (path, line): {int(name): seconds[int(name)] for name in names if name and int(name) in seconds}
            for path in self.trees
            for line, names in tracer.get_data().contexts_by_lineno(str(path)).items()
        }

    def outcome(self, mutant, items):
        signal.setitimer(signal.ITIMER_PROF, self.options.seconds + HANG)
        install(mutant, self.trees[mutant.path], self.functions)
        self.clear_caches()
        for item, seconds in items:
            if time.process_time() + seconds / 2 > self.options.seconds:  # tracing slowed it
                return "outlasted"
            if not passes(item):
                return "killed"
        return "survived"

    def pytest_runtestloop(self, session):
        self.import_everything()
        mutants = chosen(self.trees, self.options.sample)
        if self.options.again:
            killed = self.options.again.read_text().splitlines()
            mutants = [mutant for mutant in mutants if f"killed {mutant}" not in killed]
        (refusing, covered), counts = forked(self.covering, session.items), collections.Counter()
        for mutant in mutants:
            lines = [(mutant.path, mutant.old.lineno), (mutant.path, mutant.statement.lineno)]
            tests = next(filter(None, map(covered.get, lines)), {})
            telling = refusing[str(mutant.path), mutant.old.lineno] if mutant.kind == "require" else tests
            items = [(session.items[at], tests[at]) for at in sorted(tests, key=tests.get) if at in telling]
            found = "survived" if tests else "uncovered"
            found = (forked(self.outcome, mutant, items) or "killed") if items else found
            counts[mutant.kind, found] += 1
            print(found, mutant, flush=True)
        print(*(f"{kind}, {found}: {count}" for (kind, found), count in sorted(counts.items())), sep="\n")
        print(
            f"{len(mutants)} mutants, {len(session.items)} tests, {sum(os.times()[:4]):.0f} s of computation"
        )
        return True


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sample", type=int, default=10, help="how many other mutants of each file")
    parser.add_argument("--seconds", type=float, default=0.5, help="of computation, for each mutant")
    parser.add_argument(
        "--again", type=Path, help="an earlier run's output, whose killed mutants are skipped"
    )
    parser.add_argument("tests", nargs="*", default=TESTS)
    options = parser.parse_args()
    sys.exit(pytest.main(["-qs", "--tb=no", "-pno:cacheprovider", *options.tests], [Campaign(options)]))
