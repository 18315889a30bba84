"""A claim file as questions: names expanded, and each lemma found."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from ..checker.operators import COMPARISONS
from ..checker.sequents import sequent_of
from ..checker.statements import conjuncts
from ..checker.terms import Binder, Call, Family, Term, Text, Var, app, is_op, substitute
from ..checker.theory import Theorem
from ..reading.conventions import closure, read
from ..reading.doubts import read_typed, read_with_vectors
from ..reading.entries import Entry
from ..reading.errors import InputError
from ..reading.expectations import expect
from ..reading.latex import is_latex, without_strings
from ..reading.limits import MAX_CHARACTERS
from ..reading.parser import parse, unplaced
from ..reading.reach import Allowed, Reach, loaded_paths
from ..reading.schemas import HEAD, read_schema
from ..reading.signatures import SIGNATURES
from .assumptions import assumption, is_shipped, is_shipped_theorem
from .definitions import WithDefinitions, expanded, refuse_near_misses

_SCHEMATIC = re.compile(r"\bclasses\b(?!\s*[(=])|\b(functions|lists|booleans)\b")


@dataclass(frozen=True)
class Use:
    """`using name(x = ...)`, with the place of the claim or assumption of that name; a theorem has none."""

    name: str
    place: str
    values: Mapping[str, Term]


@dataclass(frozen=True)
class Link:
    """One comparison of a `calc` chain, as it is shown and as it is read, with the hints of its line."""

    text: str
    body: Term
    uses: tuple[Use, ...]
    induction: str | None


@dataclass(frozen=True)
class Claim:
    """An entry with the text that is put to the workbench."""

    entry: Entry
    source: str = ""
    uses: tuple[Use, ...] = ()
    problem: str | None = None
    assumed: Theorem | None = None  # what an `assume` line states
    links: tuple[Link, ...] = ()  # `uses` holds theirs too
    names: tuple[tuple[str, Term], ...] = ()  # what the names that it mentions stand for


def _located(term: Term, reach: Reach) -> Term:
    """A file beside the claim file is meant before one in the working folder, which a cluster lacks."""
    match term:
        case Call("load", (Text(path),)):
            return term.rebuilt((Text(os.path.realpath(reach.files(path)[0])), *term.children[1:]))
    return term.map(lambda child: _located(child, reach))


def _size(term: Term, sizes: Mapping[str, int]) -> int:
    own = sizes.get(term.name, 1) if isinstance(term, Var) else 1
    return own + sum(_size(child, sizes) for child in term.children)


def _concluding_too(claim: Term, more: Term) -> Term:
    if is_op(claim, "implies") or (isinstance(claim, Binder) and claim.kind == "forall"):
        return claim.rebuilt((*claim.children[:-1], _concluding_too(claim.children[-1], more)))
    return app("and", claim, more)


def _plain_name(typed: str) -> str:
    """The name as a formula reads it: `ϵ` is `ε`, and `x₁` is `x1`."""
    if not isinstance(term := parse(typed), Var):
        raise InputError(f"{typed} is a constant, and cannot be defined")
    return term.name


class _Chapter:
    def __init__(self) -> None:
        self.definitions: dict[str, Term] = {}
        self.dialect = WithDefinitions(self.definitions)
        self.sizes: dict[str, int] = {}
        self.lemmas: dict[str, Entry] = {}
        self.broken: dict[str, int] = {}  # the line of each definition that could not be read

    def parsed(self, source: str) -> Term:
        return parse(source, dialect=self.dialect)

    def refuse_mistaken_names(self, source: str, question: Term, strict: bool) -> None:
        self.dialect.passed_inward.clear()
        typed = self.parsed(source)
        refuse_near_misses(typed, question, self.definitions, strict)
        self.dialect.refuse_strays(typed, question, self.definitions)

    def term(self, source: str) -> Term:
        if _size(term := self.parsed(source), self.sizes) > MAX_CHARACTERS:
            raise InputError(f"with its names expanded, this is past the limit of {MAX_CHARACTERS:,} symbols")
        if name := min(term.free.intersection(self.broken), default=None):
            raise InputError(f"the definition of {name} on line {self.broken[name]} could not be read")
        return expanded(term, self.definitions)

    def define(self, name: str, source: str) -> None:
        name = _plain_name(name)
        term = self.term(source)
        if isinstance(term, Family):
            reading = read_with_vectors(term, self.definitions)
            term = term if reading.names else reading.term
        self.refuse_mistaken_names(source, term, strict=False)
        self.definitions[name] = term = unplaced(term)
        self.sizes[name] = _size(term, {})
        self.broken.pop(name, None)

    def uses(self, text: str) -> Iterator[Use]:
        depth, start = 0, 0
        for position, character in enumerate(text + ","):
            depth += (character in "([{") - (character in ")]}")
            if character == "," and not depth:
                yield self._use(text[start:position].strip())
                start = position + 1
        if depth:
            raise InputError(f"the brackets of `using {text}` do not match")

    def _use(self, text: str) -> Use:
        name, _, inside = text.partition("(")
        if (name := name.strip()) not in self.lemmas and not is_shipped_theorem(name):
            fix = "A claim can use only theorems and named claims above it, so that no proof is a cycle."
            raise InputError(f"no claim above this one is called {name}", fix=fix)
        values = {}
        for given in self.parsed("{" + inside.removesuffix(")") + "}").children:
            if not (is_op(given, "==") and isinstance(variable := given.children[0], Var)):
                raise InputError(f"{given} gives no variable a value", fix=f"Write using {name}(x = ...).")
            values[variable.name] = read(unplaced(expanded(given.children[1], self.definitions)))
        return Use(name, self.lemmas[name].place if name in self.lemmas else "", values)

    def claim(self, entry: Entry, reach: Reach) -> Claim:
        term = _located(self.term(entry.text), reach)
        question = read_typed(term, self.definitions)
        self.refuse_mistaken_names(entry.text, question, strict=entry.kind == "false")
        for path in loaded_paths(question):  # reading also takes a bare name for a path
            if path not in reach:
                raise reach.refusal(path)
        if entry.kind != "show":
            expect(question, "truth", {}, "Compare it with something, or use `show`.")
        uses = tuple(
            Use(use.name, use.place, {name: _located(value, reach) for name, value in use.values.items()})
            for text in entry.using
            for use in self.uses(text)
        )
        has_words = self.dialect.defined or (self.definitions and is_latex(entry.text))
        is_as_typed = not has_words and term == parse(entry.text)
        links = tuple(self.links(entry, term, uses))
        uses += tuple(use for link in links for use in link.uses if use not in uses)
        words = set(re.findall(r"\w+", entry.text))
        names = tuple(pair for pair in self.definitions.items() if pair[0] in words)
        return Claim(entry, entry.text if is_as_typed else str(term), uses, links=links, names=names)

    def links(self, entry: Entry, claim: Term, shared: tuple[Use, ...]) -> Iterator[Link]:
        """Each is read beside the claim's conclusion, so that its names mean what they do there."""
        if entry.calc and entry.induction:
            raise InputError(
                "`by induction` above a chain has no one meaning", fix="Put it below the link that needs it."
            )
        text, count = "", 0
        for line in entry.calc:
            text = f"{text} {line.text}".strip()
            found = conjuncts(self.term(text)) if text else []
            comparisons = found if all(is_op(part, *COMPARISONS) for part in found) else []
            own = (*shared, *(use for each in line.using for use in self.uses(each)))
            for comparison in comparisons[count:]:
                both = sequent_of(closure(read_typed(_concluding_too(claim, comparison), self.definitions)))
                yield Link(str(comparison), unplaced(conjuncts(both.body)[-1]), own, line.induction)
            count = len(comparisons)
        if entry.calc and not count:
            raise InputError(
                "a chain is made of comparisons", fix="Write calc A <= B, and <= C on the next line."
            )

    def define_function(self, source: str) -> None:
        if not (head := HEAD.fullmatch(source)):
            raise InputError("write define NAME(x, y): ...")
        listed = parse(f"[{head[2]}]").children
        parameters = tuple(part.name for part in listed if isinstance(part, Var))
        if not 0 < len(parameters) == len(listed):
            raise InputError(f"the parameters of {head[1]} must be names")
        others = {name: meaning for name, meaning in self.definitions.items() if name not in parameters}
        body = expanded(self.parsed(head[3]), others, "", frozenset(parameters))
        self.dialect.define(_plain_name(head[1]), parameters, body)

    def assumption(self, entry: Entry, reach: Reach) -> Claim:
        """Only one about numbers and given classes can be asked, and so be found false."""
        if is_shipped(entry):
            return Claim(entry)
        if not _SCHEMATIC.search(without_strings(entry.text)):
            claim = self.claim(entry, reach)
            return replace(claim, assumed=assumption(entry, unplaced(closure(read(parse(claim.source))))))
        known = {name: meaning for name, meaning in self.definitions.items() if not meaning.free}
        statement = read_schema(entry.text, SIGNATURES, known, self.dialect.defined)
        return Claim(entry, assumed=assumption(entry, _located(substitute(statement, known), reach)))


def claims_of(entries: Iterable[Entry], allow: Allowed = ()) -> Iterator[Claim]:
    """Every entry but a sound definition. One that cannot be read has its `problem` set."""
    chapter = _Chapter()
    for entry in entries:
        try:
            if entry.problem:
                raise InputError(entry.problem)
            if entry.has_parameters:
                if not (is_shipped(entry) and entry.path.endswith("theory.md")):
                    chapter.define_function(entry.text)
            elif entry.kind in ("let", "define"):
                chapter.define(entry.name or "", entry.text)
            elif entry.name in chapter.lemmas and chapter.lemmas[entry.name].path == entry.path:
                raise InputError(f"a claim above this one is already called {entry.name}")
            else:
                stated = chapter.assumption if entry.kind == "assume" else chapter.claim
                yield stated(entry, Reach(os.path.dirname(entry.path), allow))
        except InputError as error:
            if entry.has_parameters:
                chapter.dialect.defined.pop(entry.name or "", None)
            elif entry.kind in ("let", "define"):
                chapter.broken[entry.name or ""] = entry.line
            unread = ", ".join(entry.unread_inputs) if "no definition" in error.cause else ""
            advice = f"\n{unread} lies outside the paper's folder, and was not read: name it with --allow."
            yield Claim(entry, problem=str(error.within(entry.text)) + advice * bool(unread))
        if entry.kind in ("claim", "assume") and entry.name and not is_shipped(entry):
            earlier = chapter.lemmas.get(entry.name)
            chapter.lemmas[entry.name] = earlier if earlier and earlier.path == entry.path else entry
