"""The Greek letters, by their names."""

import unicodedata

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"
_NAMES = f"{_SMALL} phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
GREEK = {
    name: unicodedata.lookup(
        f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name.upper().replace('MBD', 'MD')}"
    )
    for name in _NAMES.split()
}
GREEK["eps"] = GREEK["epsilon"]
