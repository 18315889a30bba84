"""Check many claims at once, each after those that it uses."""

import collections
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager

from ..clock import DEFAULT_TIMEOUT, Interrupted
from ..queries.asking import INTERRUPTED, seconds_allowed
from ..queries.solver_steps import require_cvc5
from ..reading.errors import InputError
from ..reading.reach import Allowed, AnyPath, allowed_paths
from .chapters import Claim, claims_of
from .documents import Document, documents
from .outcomes import Checked, Settings, check_claim, unsettled
from .places import files_of, selected
from .pools import Pool, cluster_pool, local_pool
from .saved import prepared

_SECONDS_BETWEEN_LOOKS = 1.0


def claims_in(files: Iterable[Document], paths: Sequence[AnyPath], allow: Allowed = ()) -> list[Claim]:
    """Files with no claim at all are an error, so that checking the wrong ones is no success."""
    if claims := [claim for file in files for claim in claims_of(file.entries, allow)]:
        return selected(claims, paths)
    fix = "Put claims in a ```workbench block of a Markdown file, or after `% workbench:` in a .tex file."
    raise InputError(f"there is no claim in {', '.join(map(str, paths)) or 'no files'}", fix=fix)


def pool_for(settings: Settings, jobs: int | None, scheduler: str | None) -> AbstractContextManager[Pool]:
    timeout = seconds_allowed(settings.timeout)
    if settings.cross_check:
        require_cvc5()
    return cluster_pool(scheduler, patience=timeout) if scheduler else local_pool(jobs)


def _outcome(claim: Claim, future: Future[Checked]) -> Checked:
    try:
        return future.result()
    except Exception as fault:
        # Whatever befell this claim, or the machine that had it, the others are still checked.
        return unsettled(claim, f"the check broke down: {str(fault) or type(fault).__name__}")


class _Schedule:
    """Claims are known by their position in the list."""

    def __init__(self, claims: Sequence[Claim], settings: Settings, pool: Pool) -> None:
        self.claims, self.settings, self.pool = claims, settings, pool
        self.done: dict[int, Checked] = {}
        self.running: dict[Future[Checked], int] = {}
        self.users: dict[int, list[int]] = collections.defaultdict(list)
        positions: dict[str, int] = {}  # two papers may input one file, so the latest is meant
        self.lemmas: list[dict[str, int]] = []
        for position, claim in enumerate(claims):
            self.lemmas.append({use.place: positions[use.place] for use in claim.uses if use.place})
            positions[claim.entry.place] = position
        for position, lemmas in enumerate(self.lemmas):
            for lemma in lemmas.values():
                self.users[lemma].append(position)
            self._start_if_ready(position)

    def _start_if_ready(self, position: int) -> None:
        if all(lemma in self.done for lemma in self.lemmas[position].values()):
            lemmas = {place: self.done[lemma] for place, lemma in self.lemmas[position].items()}
            future = self.pool.executor.submit(check_claim, self.claims[position], lemmas, self.settings)
            self.running[future] = position

    def advance(self) -> None:
        finished = wait(self.running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done
        for future in finished:
            position = self.running.pop(future)
            self.done[position] = _outcome(self.claims[position], future)
            for user in self.users[position]:
                self._start_if_ready(user)
        if not finished and self.pool.is_deserted():
            for position, claim in enumerate(self.claims):
                self.done.setdefault(position, unsettled(claim, "the cluster has no worker left"))


def checked_claims(
    claims: Sequence[Claim], settings: Settings, pool: Pool, progress: Callable[[int], object] = int
) -> Iterator[Checked]:
    """The outcomes in the order of the claims. `progress` is told how many are done."""
    schedule = _Schedule(claims, settings, pool)
    for position in range(len(claims)):
        while position not in schedule.done:
            schedule.advance()
            progress(len(schedule.done))
        yield schedule.done[position]


def check(
    *paths: AnyPath,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    scheduler: str | None = None,
    cross_check: bool = False,
    allow: Allowed = (),
    certificates: AnyPath | None = None,
) -> list[Checked]:
    """Check every claim in these files and folders. `all(check(...))` says whether they hold.

    Each claim has `timeout` seconds. `jobs` of them run at once, by default one for each core, or they
    run on the Dask cluster at the address `scheduler`. `cross_check` puts each solver step to cvc5.
    A claim file loads only what lies under its own folder, the working folder, or a path in `allow`.
    "FILE:LINE" names one claim. `certificates` is a folder in which they are saved, and found the next time.
    """
    allow = allowed_paths(allow)
    claims = claims_in(documents(files_of(paths), allow), paths, allow)
    settings = Settings(timeout, cross_check, certificates=prepared(certificates))
    outcomes = [unsettled(claim, INTERRUPTED) for claim in claims]
    try:
        with pool_for(settings, jobs, scheduler) as pool:
            for position, checked in enumerate(checked_claims(claims, settings, pool)):
                outcomes[position] = checked
    except KeyboardInterrupt:
        raise Interrupted(outcomes) from None
    return outcomes
