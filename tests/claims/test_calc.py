"""`calc` chains, and the usual lemmas by name."""

import pytest

import workbench as wb

CLAIM = "claim forall (eps, m) where 0 < eps < 1, m >= 0: (1 - eps)^m <= exp(-eps*m)"


def test_a_chain_is_the_proof_of_its_claim(chapter, replays):
    lines = (
        *(CLAIM, "    calc (1 - eps)^m <= exp(-eps)^m", "         == exp(-eps*m)"),
        "claim forall p: exp(-p) >= 1 - p - p^2",
        *("    calc 1 - p - p^2", "      <= 1 - p", "      ≤ exp(-p)  using exp_tangent(a = -p)"),
        *("claim forall x: cosh(2*x) <= exp(2*x^2)", "    using cosh_below_gaussian(x = 2*x)"),
    )
    checked = wb.check(chapter(*lines), jobs=1, timeout=120)
    assert [each.verdict for each in checked] == ["proved"] * 3
    assert "exp(-eps)^m == exp(-eps*m)" in str(checked[0].result)
    assert all(replays(each.result) for each in checked)


@pytest.mark.parametrize(
    ("chain", "verdict", "account"),
    [
        (("calc (1 - eps)^m <= exp(-2*eps)^m", "<= exp(-eps*m)"), "FAILED", "link 1 of the chain"),
        (("calc (1 - eps)^m <= 1",), "FAILED", "together they do not give the claim"),
        (("calc (1 - eps)^m <= log(-eps)",), "FAILED", "has no value"),
        (("calc (1 - eps)^m <= z",), "unreadable", "mentions z"),
        (("calc (1 - eps)^m",), "unreadable", "made of comparisons"),
        (("calc 0 <= 1", "calc 1 <= 2"), "unreadable", "one `calc`"),
    ],
)
def test_a_true_claim_fails_with_a_wrong_chain(chapter, chain, verdict, account):
    (checked,) = wb.check(chapter(CLAIM, *(f"    {line}" for line in chain)), jobs=1, timeout=120)
    assert checked.verdict == verdict and account in checked.account()
