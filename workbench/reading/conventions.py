"""Apply the conventions of the board, so that every variable is bound and every sort is right.

Reading is part of the trusted code: a certificate answers the question as it is read here.
"""

from collections.abc import Mapping
from dataclasses import replace

from ..checker.definedness import may_hide
from ..checker.operators import CONNECTIVES, QUANTIFIERS
from ..checker.sorts import ORDERED, Domains, real_arguments, sort_of
from ..checker.statements import all_of, forall
from ..checker.terms import (
    COMPLEX,
    FALSE,
    LABELS,
    NATURALS,
    REALS,
    TRUE,
    App,
    Binder,
    Call,
    Family,
    Num,
    Scope,
    Term,
    Text,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from ..checker.theory import Sort, library
from .calculus import explicit, read_function
from .classes import check_points, names_in_order, read_class, read_family, with_named_points
from .coordinates import in_coordinates
from .counts import counts_in
from .distributions import refuse_stray_moment
from .errors import InputError
from .expectations import expect
from .fields import field_of, in_field, reduced_points, without_fields
from .forecasts import read_forecast_loss
from .hints import suggestion
from .loops import spelled_out
from .losses import read_condition, read_loss, read_metric, standing_conditions
from .shapes import SCORE
from .signatures import SIGNATURES, Parameter
from .sizes import as_sequences, base_of, sizes_in
from .targets import ANY, read_rule, with_target
from .valued_classes import read_table, with_labels


def read(term: Term, bound: Domains | None = None) -> Term:
    """The term with its classes and losses explicit. Reading it again changes nothing."""
    if bound is None:
        term, bound = in_coordinates(term).term, {}
    match term:
        case Family():
            return _scope(read_family(term, bound), bound)
        case Binder("all" | "any" as kind):
            return _scope(replace(term, kind="forall" if kind == "all" else "exists"), bound)
        case Binder():
            return spelled_out(_scope(term, bound))
        case Call():
            return _call(term, bound)
        case App():
            return _application(term, bound)
        case Var(name) if name == SCORE:
            fix = "For a product, write f*x. In a loss, y*f(x) is the margin."
            raise InputError("f is not a known function", term.place, fix)
        case Var(name) if term.bracketed:
            return Var(name, place=term.place)  # its brackets have done their work
    return term


def _typed(term: Term, sort: Sort, bound: Domains) -> Term:
    return expect(read(term, bound), sort, bound)


def _application(term: App, bound: Domains) -> Term:
    refuse_stray_moment(term)
    op, args = term.op, [read(arg, bound) for arg in term.args]
    sorts: list[Sort] = ["number"] * len(args)
    if op in ("==", "!=") and sort_of(args[0], bound) == sort_of(args[1], bound) == "truth":
        same = app("iff", *args, place=term.place)
        return same if op == "==" else app("not", same, place=term.place)
    if op == "in" and is_op(args[0], "tuple"):
        return all_of(_application(App("in", (part, args[1])), bound) for part in args[0].children)
    if op in CONNECTIVES:
        sorts = ["truth"] * len(args)
    elif op == "if":
        sorts = ["truth", *[sort_of(args[1], bound)] * 2]
    elif op in ("tuple", "list", "set", "index"):
        sorts = []
    elif op == "sequence":
        sorts = ["function"]
    elif op in ("in", "root", "undefined"):
        sorts = {"in": sorts[:1], "root": ["function", "number"], "undefined": []}[op]  # type: ignore[assignment]
    for arg, sort in zip(args, sorts, strict=False):
        expect(arg, sort, bound)
    for name in sorted(real_arguments(term).free.intersection(bound)):
        if bound[name] == COMPLEX and op in ORDERED:
            cause = f"`{op}` needs an order, but {name} lies in C, which has none"
            raise InputError(cause, term.place, "Use == and != there, or work over R.")
        if bound[name] == COMPLEX:
            cause = f"`{op}` needs a real number here, but {name} lies in C"
            raise InputError(cause, term.place, "Over C, use + - * / and whole powers, with == and !=.")
    found = in_field(term.rebuilt(args), bound)
    return nested(found) if sorts == ["truth", "number", "number"] else found


def _as_choices(test: Term) -> Term:
    match test:
        case App("and" | "or" | "implies" as op, (first, *rest)):
            later = _as_choices(app(op, *rest) if rest[1:] else rest[0])
            branches = {"and": (later, FALSE), "or": (TRUE, later), "implies": (later, TRUE)}[op]
            return app("if", _as_choices(first), *branches)
    return test.map(_as_choices) if is_op(test, "not", "iff", "if") else test


def nested(choice: Term) -> Term:
    """With `if` for each connective in a test that guards its later parts, since `cite` refuses those."""
    if not (is_op(choice, "if") and may_hide(test := choice.children[0])):
        return choice
    return choice.rebuilt((_as_choices(test), *choice.children[1:]))


def _field_or_domain(domain: Term, bound: Domains) -> Term:
    """In `w in {z, -z}`, w lies in the field of z."""
    if not is_op(domain := base_of(domain), "set"):
        return domain
    is_complex = any(bound.get(name) == COMPLEX for name in domain.free)
    return COMPLEX if is_complex else field_of(domain, bound) or domain


def _scope(term: Scope, bound: Domains) -> Term:
    inner = dict(bound)
    variables = []
    for name, domain in term.variables:
        if domain == LABELS and inner.keys().isdisjoint("fpq"):
            raise InputError(f"`for {name}` has no range", term.place, f"Write for {name} in 0..n.")
        if any(is_op(field, "GF") and name in field.free for field in inner.values()):
            cause = f"{name} is declared again, while it is the order of a field"
            raise InputError(cause, term.place, "Give each variable its own name.")
        is_space = is_op(domain, "^")
        variables.append(
            (name, domain.map(lambda part: read(part, inner)) if is_space else read(domain, inner))
        )
        inner[name] = _field_or_domain(variables[-1][1], inner)
    conditions = tuple(_typed(condition, "truth", inner) for condition in term.conditions)
    body = read(term.body, inner)
    if term.kind in (*QUANTIFIERS, "least", "class"):
        expect(body, "truth", inner)
    elif term.kind in ("valued", "inf", "sup", "sum", "prod", "min", "max"):
        expect(body, "number", inner)
    if term.kind in QUANTIFIERS:
        # A bare `forall eps` beside delta has the range that a free eps would have.
        bare = {name for name, domain in variables if domain == REALS} - all_of(conditions).free
        assumed = _standing(_unshadowed(body, frozenset(bare)))
        conditions += tuple(c for c in assumed if c.free and c.free <= bare)
        # A theory's `classes` holds the class with no concept, and a user's does not.
        filled = (
            app(">=", Call("vc", (Var(name),)), 0) for name, over in variables if over == app("classes")
        )
        conditions = (*(each for each in filled if each not in conditions), *conditions)
    term = replace(term, variables=tuple(variables), conditions=conditions, body=body)
    return as_sequences(without_fields(term, inner))


def _call(call: Call, bound: Domains) -> Term:
    if call.name == "table":
        return read_table(call, lambda label: _typed(label, "number", {}))
    signature = SIGNATURES[call.name]
    last = len(signature.arguments) - 1
    args = [_argument(arg, signature.arguments[min(i, last)], call, bound) for i, arg in enumerate(call.args)]
    if [parameter.kind for parameter in signature.arguments[: len(args)][:2]] == ["class", "points"]:
        args[1] = reduced_points(call.args[0], args[1])
    known = {"at": Parameter("at", "number", "")} | {option.name: option for option in signature.options}
    options = {name: _argument(value, known[name], call, bound) for name, value in call.options}
    if signature.variable:
        options.setdefault("at", Var(signature.variable))
    options = {option.name: Var(option.name) for option in signature.options if option.implicit} | options
    result = with_named_points(replace(call, args=tuple(args)).with_options(**options), bound)
    check_points(result)
    return explicit(with_target(with_labels(result, bound), bound))


def _argument(term: Term, parameter: Parameter, call: Call, bound: Domains) -> Term:
    match parameter.kind:
        case "class or number" if sort_of(term, bound) == "number" and not is_op(term, "sign"):
            return _typed(term, "number", bound)
        case "class" | "class or number":
            return read(read_class(term, bound), bound)
        case "loss":
            return _function(read_loss(term, call, bound), "number", bound)
        case "function" | "predicate" as kind:
            return _function(read_function(term), "number" if kind == "function" else "truth", bound)
        case "rule":
            rule = read_rule(term, call, bound)
            return rule if rule == ANY else _function(rule, "number", bound)
        case "forecast loss":
            return _function(read_forecast_loss(term, call, bound), "number", bound)
        case "metric":
            return _function(read_metric(term, bound), "number", bound)
        case "condition":
            return _function(read_condition(term, call, bound), "truth", bound)
        case "points" | "numbers":
            if is_op(term, "set"):
                term = app("list", *term.children, place=term.place)
            elif is_op(term, "range"):
                term = Binder("list", (("i", term),), (), Var("i"), place=term.place)
            return expect(read(term, bound), "list", bound, "Write a list, as in [1, 2] or [(0, 0), (1, 0)].")
        case "word":
            word = term.name if isinstance(term, Var) else term.value if isinstance(term, Text) else None
            if word is None or (parameter.words and word not in parameter.words):
                allowed = " or ".join(f'"{word}"' for word in parameter.words) or "quoted text"
                fix = suggestion(word or "", parameter.words)
                raise InputError(f"{parameter.name} must be {allowed}, not {term}", term.place, fix)
            return Text(word, place=term.place)
        case "domain":
            return read(term, bound)
        case "flag":
            flag = {"True": TRUE, "False": FALSE}.get(str(term), term)
            if flag not in (TRUE, FALSE):
                raise InputError(f"{parameter.name} must be true or false, not {term}", term.place)
            return flag
        case "count" if isinstance(term, Num) and (term.value < 0 or term.value.denominator > 1):
            raise InputError(f"{parameter.name} must be a whole number, 0 or more, not {term}", term.place)
    return _typed(term, "number", bound)


def _function(term: Term, sort: Sort, bound: Domains) -> Term:
    result = read(term, bound)
    expect(result.body if isinstance(result, Binder) and result.kind == "->" else result, sort, bound)
    return result


def _unshadowed(term: Term, free: frozenset[str]) -> Term:
    """Inner variables with these names get others, so that their ranges are not taken for the free ones'."""
    if not free:
        return term
    term = term.map(lambda child: _unshadowed(child, free))
    if not isinstance(term, Scope) or free.isdisjoint(term.names):
        return term
    if term.kind == "->" and not (_standing(term.body) or counts_in(term.body)):
        return term  # it gives its variables no range, and a standing condition may quote it
    renamed: dict[str, Term] = {}
    variables = []
    for name, domain in term.variables:
        variables.append((f"{name}#", substitute(domain, renamed)))
        renamed[name] = Var(f"{name}#")
    conditions = tuple(substitute(condition, renamed) for condition in term.conditions)
    return replace(
        term, variables=tuple(variables), conditions=conditions, body=substitute(term.body, renamed)
    )


def _standing(term: Term) -> list[Term]:
    """What the queries in a term assume of their variables."""
    conditions = standing_conditions(term)
    for call in subterms(term):
        if isinstance(call, Call) and call.name in ("sample_size", "deviation"):
            for name, given in call.options:
                if isinstance(given, Var):
                    unit = all_of([app("<", 0, given), app("<", given, 1)])
                    conditions.append(app(">=", given, 1) if name == "n" else unit)
    return list(dict.fromkeys(conditions))


def _class_sizes(question: Term) -> frozenset[str]:
    classes = [node for node in subterms(question) if sort_of(node) in ("class", "valued")]
    built = (counts_in(node) for node in classes if isinstance(node, Call))
    return frozenset().union(*map(sizes_in, classes), *built)


def closure(statement: Term, question: Term | None = None) -> Term:
    """The statement for all values of the question's free variables, each over its standing range."""
    is_closed_form = question is not None and question is not statement
    question = _unshadowed(question or statement, (question or statement).free)
    counts = counts_in(question)
    variables = [(name, NATURALS if name in counts else REALS) for name in names_in_order(question)]
    conditions = [condition for condition in _standing(question) if condition.free <= question.free]
    assumed = (
        each for call in subterms(question) if isinstance(call, Call) for each in library().standing(call)
    )
    conditions += [condition for condition in dict.fromkeys(assumed) if condition.free <= question.free]
    if is_closed_form:
        # The closed form of a growth function is asked for n >= 1.
        sizes = (t.args[1] for t in subterms(question) if isinstance(t, Call) and t.name == "growth")
        conditions += [app(">=", size, 1) for size in sizes if size.free and size.free <= question.free]
    conditions += [app(">=", Var(name), 1) for name, _ in variables if name in _class_sizes(question)]
    return forall(variables, conditions if variables else (), statement)


def at_sizes(term: Term, sizes: Mapping[str, int]) -> Term:
    """A term that has been read, with numbers for its sizes, and its vectors and sequences written out."""
    return read(substitute(term, {name: term_of(size) for name, size in sizes.items()}))
