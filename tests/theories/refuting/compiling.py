"""A term of a theory as a Python function. The interpreters say what its operations and its names mean."""

import functools

from workbench.checker.terms import App, Num, Text, Var

INFIX = {"+": " + ", "*": " * ", "/": " / ", "iff": " == "}


def listed(names):
    return "".join(f"v_{name}, " for name in names)


class Compiler:
    """A subclass gives `operations`, and `_special(term)`, the source of a call, a class or a binder.

    `and`, `or`, `implies` and `if` read no more than they need. A variable x is spelt `v_x`.
    """

    def __init__(self):
        self.namespace = {"self": self}
        self.function, self._by_identity = functools.cache(self._function), {}

    def __call__(self, term, values):
        if (known := self._by_identity.get(id(term))) is None:  # quicker than its hash; the term is kept
            known = self._by_identity[id(term)] = self._of_values(term), term
        return known[0](values)

    def _of_values(self, term):
        given = "".join(f"values[{name!r}], " for name in term.free)
        return self.evaluated(f"lambda values: {self.named(self.function(tuple(term.free), term))}({given})")

    def _function(self, names, body):
        return self.evaluated(f"lambda {listed(names)}: {self.source(body)}")

    def evaluated(self, source):
        return eval(source, self.namespace)

    def named(self, value):
        self.namespace[name := f"known_{len(self.namespace)}"] = value
        return name

    def called(self, function, args, options=()):
        given = (*map(self.source, args), *(f"{key}={self.source(value)}" for key, value in options))
        return f"{self.named(function)}({', '.join(given)})"

    def apart(self, term, source, wrapped=lambda function: function):
        """The source as a function of the term's variables, so that what it builds keeps their values."""
        names = listed(sorted(term.free))
        return f"{self.named(wrapped(self.evaluated(f'lambda {names}: {source}')))}({names})"

    def clauses(self, scope, variables, conditions):
        """The `for` and `if` of a loop. A grid may depend on the variables that are known by then."""
        known, found = sorted(scope.free), []
        for name, domain in variables:
            values = "{" + ", ".join(f"{each!r}: v_{each}" for each in known) + "}"
            members = f"self.members({self.source(domain)}, {name!r}, {values})"
            is_listed = isinstance(domain, App) and domain.op == "range"
            found.append(f"for v_{name} in {self.source(domain) if is_listed else members}")
            known.append(name)
        return " ".join((*found, *(f"if {self.source(each)}" for each in conditions)))

    def source(self, term):
        match term:
            case Num(value):
                return f"({int(value) if value.denominator == 1 else float(value)!r})"
            case Text(word):
                return repr(word)
            case Var(name):
                return f"v_{name}"
            case App("and" | "or" as op, args):
                return f"bool({f' {op} '.join(map(self.source, args))})"
            case App("implies", (condition, conclusion)):
                return f"(not {self.source(condition)} or {self.source(conclusion)})"
            case App("if", (condition, chosen, other)):
                return f"({self.source(chosen)} if {self.source(condition)} else {self.source(other)})"
            case App("not" | "neg" as op, (inner,)):
                return f"({'not ' if op == 'not' else '-'}{self.source(inner)})"
            case App("undefined", (inner,)):
                return f"(not self.has_value(lambda: {self.source(inner)}))"
            case App("in", (item, domain)):
                return self.called(self.contains, (domain, item))
            case App("list" | "tuple" | "set", args):
                return f"({''.join(f'{self.source(arg)}, ' for arg in args)})"
            case App("true" | "false" as op):
                return op.title()
            case App(op, args) if op in INFIX:
                return f"({INFIX[op].join(map(self.source, args))})"
            case App(op, args) if op in self.operations:
                return self.called(self.operations[op], args)
        return self._special(term)
