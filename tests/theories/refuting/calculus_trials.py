"""Where the search starts for each theorem of calculus or probability."""

from calculus_models import FAR_OUT, NEAR
from loss_search import Trial

AT_OO = "c=oo; side=-1; near=1"
BOTH_SIDES = "side=1; near=2; c=0"
INVERSE = "f=t -> 1/t^2; g=t -> 1/t^2"
PARABOLA = "f=t -> t^2; P=t -> (t >= -1)"
EVENT = "f=k -> (1 if k >= 3 else 0); d=1; s=[1]; a=[3]; way=-1"
COMPLEMENT = "f=k -> (1 if k < 3 else 0); way=1"
# The first instance of each theorem meets its hypotheses. A later one lists how it differs.
SEEDS = {
    "limit_is_local": (f"f=t -> abs(t)/t; g=t -> 1; {BOTH_SIDES}; v=1", "side=-1; near=-1"),
    "limit_of_constant": (f"f=t -> abs(t)/t; {BOTH_SIDES}; v=1", "side=-1; near=-1"),
    "limit_of_variable": ("f=t -> abs(t); c=1; side=1; near=2", "c=-1"),
    "limit_by_continuity": (
        f"f=t -> 2 + 1/t; outer=(a, b) -> a + b; P=(a, b) -> b >= 0; g=t -> 2; h=t -> 1/t; {AT_OO}; u=2; v=0",
        *("f=t -> 0", "u=1", "v=1", "f=t -> 1; outer=(a, b) -> (1 if b > 0 else 0)"),
        "f=t -> 1; outer=(a, b) -> (1 if b > 0 else 0); P=(a, b) -> b > 0",
        "f=t -> 1; outer=(a, b) -> (1 if b > 0 else 0); P=(a, b) -> b <= 0",
    ),
    "limit_at_a_smooth_point": ("f=t -> abs(t); c=1; side=1; d=1", "f=t -> 1/t; c=0"),
    "limit_needs_values": ("f=t -> log(t); c=0; side=-1; near=-1", "c=1; near=2"),
    "limit_of_sum": (
        f"f=t -> 2 + 1/t; g=t -> 2; h=t -> 1/t; {AT_OO}; u=2; v=0; w=2; finite=true",
        f"{BOTH_SIDES}; v=oo; w=oo; finite=false",
        f"f=t -> 0; g=t -> -1/t; {BOTH_SIDES}; u=-oo; v=oo; w=oo; finite=false",
    ),
    "limit_of_product": (
        f"f=t -> -2/t; g=t -> -2; h=t -> 1/t; {AT_OO}; u=-2; v=0; w=0; way=0",
        f"{BOTH_SIDES}; v=oo; w=-oo; way=-1",
        f"f=t -> 1; g=t -> t; {BOTH_SIDES}; u=0; v=oo; w=oo; way=1",
    ),
    "bounded_times_vanishing": (f"f=t -> sin(t)/t; g=t -> sin(t); h=t -> 1/t; {AT_OO}", "f=t -> 1; g=t -> t"),
    "limit_of_composition": (
        f"f=t -> exp(1/t); outer=t -> exp(t); g=t -> 1/t; {AT_OO}; u=0; way=0; d=1; w=1",
        "f=t -> t; outer=t -> 1/t; way=1; w=oo",
        "f=t -> t; outer=t -> 1/t; way=-1; w=-oo",
    ),
    "lhopital": (
        "f=t -> sin(t)/t; g=t -> sin(t); h=t -> t; dg=t -> cos(t); dh=t -> 1; q=t -> cos(t); "
        f"{BOTH_SIDES}; v=0; w=1",
        "f=t -> (1 + sin(t))/t; g=t -> 1 + sin(t)",
    ),
    "oscillation": (
        f"f=t -> sin(t); periodic=(t, s) -> sin(s); phase=t -> t; {AT_OO}; period=2*pi; way=1; y=0; "
        "z=pi/2; u=0; v=1",
        "f=t -> t/(1 + abs(t)); periodic=(t, s) -> s/(1 + abs(s)); z=1; v=1/2",
    ),
    "fundamental_theorem": (
        f"{INVERSE}; F=t -> -1/t; a=1; b=oo; u=-1; v=0; w=1; finite=true",
        "a=0; u=-oo; w=oo; finite=false",
        "a=-1; u=1; w=-1",
    ),
    "integral_backward": ("f=t -> t; a=1; b=0; empty=false; v=1/2", "b=1; empty=true; v=0"),
    "integral_in_parts": (
        "f=t -> t; a=-1; c=0; b=2; way=0; u=-1/2; v=2; w=3/2; finite=true",
        "way=1; u=-1; w=1",
        "f=t -> 1/t^2; u=oo; v=oo; w=oo; finite=false",
        "f=t -> 1/t; u=-oo; v=oo; w=oo; finite=false",
    ),
    "integral_of_sum": ("f=t -> t + 1; g=t -> t; h=t -> 1; a=0; b=1; u=1/2; v=1",),
    "integral_by_substitution": (
        "f=t -> 2/t^3; h=t -> t; g=t -> 1/t; d=t -> -1/t^2; c=-2; a=1; b=oo; p=0; q=1; way=-1; v=1/2",
    ),
    "gamma_integral": ("s=3/2",),
    "beta_integral": ("s=2; r=3",),
    "gaussian_wave": (
        "f=t -> 3*exp(-2*(t - 1)^2)*cos(t/2 + 1); c=3; a=2; m=1; s=1/2; r=1; is_sine=false",
        "f=t -> 3*exp(-2*(t - 1)^2)*sin(t/2 + 1); is_sine=true",
        "c=2",
        "f=t -> 0; c=0; a=0",
    ),
    "gamma_values": ("n=2",),
    "gamma_step": ("x=-1/2; n=2", "x=-1"),
    "integral_needs_values": ("f=t -> sqrt(t); a=-1; b=1; p=-1; q=0", "a=1; b=-1", "a=0"),
    "integral_needs_limits": (
        "f=t -> cos(t); g=t -> cos(t); F=t -> sin(t); a=0; b=oo; p=1; q=oo; side=-1",
        "b=2",
    ),
    "opposite_infinities": ("f=t -> 1/t; a=-1; b=2; p=0; q=1; r=-1; s=0", "a=0"),
    "integral_comparison": (
        "f=t -> 1/(1 + t^2); g=t -> 1/(1 + t^2); h=t -> 1/t^2; a=1; b=oo; way=-1; v=1",
        "way=1",
    ),
    "integral_diverges": (
        "f=t -> 1/t; g=t -> 1/t; a=0; b=1; side=1; c=0; endless=false; way=1; v=1",
        "a=-oo; b=-1; c=-oo; endless=true; way=-1",
        f"{INVERSE}; a=1; b=oo; side=-1; c=oo; endless=true; v=0",
    ),
    "simpson": (
        "f=t -> t^4; g=t -> t^4; d1=t -> 4*t^3; d2=t -> 12*t^2; d3=t -> 24*t; d4=t -> 24; k=2; x=[0, 1, 2]; "
        "n=[1, 2]; M=[24, 24]; low=32/5; high=32/5 + 17/960",
        "M=[0, 0]; low=32/5 + 1/200; high=32/5 + 1/50",
    ),
    "series_needs_values": ("f=k -> 1/(k - 2)^2; start=1; k=2", "start=3"),
    "series_from_its_tail": (
        "f=k -> (5 if k == 0 else 2^(-k)); g=k -> 2^(-k); start=0; count=1; m=1; way=0; v=1; w=6; "
        "finite=true",
        "f=k -> k; g=k -> k; v=oo; w=oo; finite=false",
        "way=1; w=2",
    ),
    "series_of_sum": ("f=k -> 2^(-k) + 3^(-k); g=k -> 2^(-k); h=k -> 3^(-k); m=1; u=1; v=1/2",),
    "telescoping_series": (
        "f=k -> 1/(k*(k + 1)); G=t -> -1/t; m=1; way=0; v=0; w=1; finite=true",
        "f=k -> 1/k^2; way=1",
        "f=k -> 1; G=t -> t; v=oo; w=oo; finite=false",
    ),
    "partial_sum_below_series": (
        "f=k -> 2^(-k); start=1; n=3; way=-1; v=1",
        "f=k -> (-1/2)^k; start=0; n=0; v=2/3",
    ),
    "partial_sum_beside_bound": (
        "f=k -> 1/k; B=k -> log(k); g=k -> 1/k - log(k/(k - 1)); start=1; n=3; way=1; v=-0.43; gap=0.57",
        "v=0; gap=1",
    ),
    "sine_product": (
        "f=k -> 1/(1 - 1/(4*k^2)); y=1/2; way=-1; power=-1",
        "f=k -> 1 + 1/k^2; y=1; way=1; power=1",
    ),
    "product_by_logarithms": (
        "f=k -> 1 - 1/k^2; g=k -> log(1 - 1/k^2); start=2; count=1; m=3; way=0; v=log(2/3); head=3/4; w=1/2; "
        "finite=true",
        "f=k -> 1 - 1/k; g=k -> log(1 - 1/k); v=-oo; head=1/2; w=0; finite=false",
    ),
    "series_diverges": ("f=k -> 1/k; m=1; depth=1; way=1; v=1", "f=k -> 1/k^2; v=0", "m=0"),
    "integral_test": (
        "f=t -> 1/t^2; F=t -> -1/t; d=t -> -2/t^3; m=1; v=0",
        "f=t -> -1/t^2; F=t -> 1/t; d=t -> 2/t^3",
    ),
    "convex_terms": (
        "f=t -> 1/t^2; d=t -> -2/t^3; bend=t -> 6/t^4; m=2; way=1; u=1/2; v=2/3",
        "f=t -> -1/t^2; d=t -> 2/t^3; bend=t -> -6/t^4; way=-1; u=-1/2; v=-2/3",
        "way=-1",
    ),
    "ratio_test": (
        "f=k -> 2^(-k); ratio=k -> 1/2; m=0; r=1/2; way=0; bound=2",
        "f=k -> -2^k; ratio=k -> 2; way=-1",
    ),
    "alternating_in_pairs": (
        "f=k -> (-1)^k/(k + 1); a=t -> 1/(t + 1); g=k -> 1/(2*k + 1) - 1/(2*k + 2); j=0; m=0; "
        "way=0; v=log(2)",
        "f=k -> (-1)^k; a=t -> 1; g=k -> 0; v=0",
    ),
    "alternating_without_limit": (
        "f=k -> (-1)^k*(1 + 1/k); a=t -> 1 + 1/t; d=t -> -1/t^2; start=1; m=1; way=-1; v=1",
        "f=k -> (-1)^k/k; a=t -> 1/t; v=0",
    ),
    "shifted_power_series": (
        "f=k -> 2^(-k)/(k + 1); g=k -> 1/k; h=k -> 2^(-k); x=1/2; first=1; n=3; m=2; c=2; v=log(2)",
    ),
    "geometric_series": ("x=1/2; j=2", "x=-1"),
    "binomial_series": ("x=1/4; a=1/2", "x=2; a=-1"),
    "exponential_series": ("x=-2",),
    "trigonometric_series": ("x=-4; y=2; way=-1", "x=1; y=-1; way=1", "x=0; y=0"),
    "logarithmic_series": ("x=-1", "x=1/2", "x=1"),
    "arctangent_series": ("x=-1; y=1; way=-1", "x=1/4; y=-1/2; way=1"),
    "paired_harmonic_series": ("",),
    "zeta_at_even_numbers": ("n=3; z=[1/6, 1/90, 1/945]", "n=1; z=[1/6]"),
    "strict_minimum": (f"{PARABOLA}; x=0; v=0", "f=t -> (t^2 - 1)^2; x=1"),
    "two_minima": ("f=t -> (t^2 - 1)^2; P=t -> (t >= -1); x=1; y=-1; v=0", "P=t -> (t >= 0)"),
    "no_minimum": ("f=t -> t; P=t -> (t <= 1); v=-oo", "P=t -> (t >= 1)"),
    "optimum_beyond_limit": (
        f'f=t -> 1/t; P=t -> (t >= 1); way=1; over="R"; g=t -> 1/t; {AT_OO}; v=0',
        'over="N"',
        'f=t -> -1/t; g=t -> -1/t; way=-1; over="Z"',
    ),
    "monotone_from_limit": (
        "f=t -> t^2; d=t -> 2*t; a=0; b=2; side=1; way=1; strict=true; v=0",
        "side=-1; way=-1; v=4",
    ),
    "stationary_optimum": (
        "f=t -> t*exp(-t); weight=t -> exp(-t); factor=t -> 1 - t; bend=t -> -1; a=-1; b=3; x=1; way=-1; "
        "strict=true; v=1/e",
    ),
    "bends_downward": (
        "f=t -> t^3; g=t -> t^3; d=t -> 3*t^2; bend=t -> 6*t; a=-2; b=1; p=-2; q=0; v=-1",
        "a=0",
    ),
    "binomial_moments": (
        "f=k -> (1 + k)*2^k + (3 if k == 1 else 0); n=3; p=1/4; z=2; d=2; c=[1, 1]; m=1; place=[1]; "
        "jump=[3]; way=0",
        "f=k -> (-1)^k; z=-1; d=1; c=[1]; jump=[0]; p=1/2",
    ),
    "factorial_moment": ("f=k -> (1 if k >= 2 else 0); n=4; p=1/4; j=2; way=-1", "j=3"),
    "chernoff_method": (f"{EVENT}; n=3; p=1/4; L=[0.36]", COMPLEMENT, "L=[-1]"),
    "poisson_chernoff": (f"{EVENT}; m=1; L=[1.72]", COMPLEMENT, "L=[0]"),
    "sum_as_binomial_mean": (
        "total=8; scale=2; w=k -> binomial(3, k); f=k -> 1; n=3; p=1/2; low=0; high=1; c=8; v=1/2",
    ),
}
# Instances that miss one hypothesis, where a short walk finds none; and why some have none.
FLAT, SQUARE = "f=t -> 0; periodic=(t, s) -> 0", "f=t -> t^2; g=t -> t^2; d=t -> 2*t"
POLES, SUNK = "t -> 1/t - 1/(1 - t)", "f=t -> -t*exp(-t); v=-1/e"
NEAR_MISSES = {
    "limit_of_product": ["f=t -> 1; g=t -> t"],
    "lhopital": [
        "dg=t -> 2; q=t -> 2; w=2",
        "q=t -> 2; w=2",
        "f=t -> (1 + sin(t))/t; g=t -> 1 + sin(t); v=oo",
    ],
    "oscillation": [
        "f=t -> t/(1 + abs(t)); periodic=(t, s) -> s/(1 + abs(s)); period=0; z=1; v=1/2",
        *("f=t -> 0; phase=t -> 2*pi*floor(t)", "f=t -> 0; phase=t -> 0"),
        *("f=t -> 1; periodic=(t, s) -> 1", FLAT, f"{FLAT}; v=0"),
    ],
    "fundamental_theorem": ["f=t -> 2/t^2; g=t -> 2/t^2"],
    "integral_in_parts": ["f=t -> 1/t; way=-1; u=oo; v=oo; w=oo; finite=false"],
    "integral_by_substitution": [
        "f=t -> 4/t^3; d=t -> -2/t^2",
        f"f={POLES}; h=t -> 1/t; g=t -> t*(1 - t); d=t -> 1 - 2*t; c=1; a=0; b=1; q=0; v=0",
    ],
    "integral_needs_limits": ["f=t -> 0", "f=t -> 0; g=t -> 0", "b=2; q=2"],
    "opposite_infinities": ["b=0", "b=0; p=-1; q=0", "a=0; r=0; s=1"],
    "integral_diverges": [f"f={POLES}; g={POLES}", "a=1; b=2"],
    "simpson": [
        *("f=t -> 2*t^4", "x=[0, 3, 2]; M=[24, 1000000]; low=0; high=0"),
        "d4=t -> 0; M=[0, 0]; low=32/5 + 1/200; high=32/5 + 1/50",
    ],
    "series_from_its_tail": ["g=k -> 2*2^(-k); v=2; w=7", "f=k -> 1/k; g=k -> 1/k; v=oo; w=oo; finite=false"],
    "telescoping_series": ["v=1; w=2", "f=k -> (-1)^k; G=t -> t; way=-1; v=oo; w=oo; finite=false"],
    "sine_product": ["f=k -> 1; y=0"],
    "product_by_logarithms": ["f=k -> (-1 if k == 2 else 1); g=k -> 0; way=1; v=-1; head=-1; w=-1/2"],
    "alternating_in_pairs": ["g=k -> 0; v=0"],
    "shifted_power_series": ["f=k -> 1/(4*k + 4); h=k -> 1/4"],
    "strict_minimum": ["P=t -> (t >= 1)"],
    "two_minima": ["P=t -> (t <= 0)", "f=t -> -t^2; v=-1; P=t -> (-1 <= t <= 2)"],
    "optimum_beyond_limit": [
        *("P=t -> (t >= 0)", "P=t -> (1 <= t <= 2)"),
        'f=t -> min(1, abs(t - 1/2)); g=t -> min(1, abs(t - 1/2)); P=true; over="Z"; c=1/2; near=0',
    ],
    "stationary_optimum": [
        *(f"{SUNK}; weight=t -> -exp(-t)", f"{SUNK}; factor=t -> t - 1"),
        *("f=t -> (t*exp(-t) if t > 3/2 else 0); a=2; v=0", "f=t -> (t*exp(-t) if t < 4 else 1)"),
    ],
    "bends_downward": [
        *("f=t -> t^3 + 0/(t - 1)", "f=t -> t^2", "f=t -> t^2; g=t -> t^2", SQUARE),
        *(f"{SQUARE}; bend=t -> 2", f"{SQUARE}; bend=t -> 2; v=2"),
    ],
    "binomial_moments": ["f=k -> 0; n=0; p=1; z=0; c=[0, 1]; jump=[0]"],
    "sum_as_binomial_mean": [
        "total=2; w=k -> (1 if k < 0 else 0); low=-1; c=0",
        "v=1/4",
    ],
}
IDLE = {
    "integral_in_parts": {"a < c < b": "integrals add in any order of the three points"},
    "integral_by_substitution": {"continuous(h": "f is continuous, so h can jump only where g stands still"},
    "alternating_without_limit": {
        "start <= m": "a later start only leaves out terms",
        "forall t where t >= m": "the series may then be infinite, which the grid takes for swinging",
    },
    "zeta_at_even_numbers": {"n >= 1": "at n = 0 the next hypothesis has no value"},
    "monotone_from_limit": {"a < b": "on an empty interval the conclusion says nothing"},
    "sum_as_binomial_mean": {
        "0 <= p <= 1": "outside it the last hypothesis has no value",
        "high <= n": "beyond n the weights are 0",
    },
}
OPTIMA = ("no_minimum", "optimum_beyond_limit")
TRIALS = {
    name: Trial(
        FAR_OUT if name in OPTIMA else NEAR,
        seeds,
        {},
        60,
        NEAR_MISSES.get(name, ()),
        IDLE.get(name, {}),
        solves=True,
    )
    for name, seeds in SEEDS.items()
}
