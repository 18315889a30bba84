"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "minimiser": ("minimisers:minimiser",),
    "link": ("links:link",),
    "has_link": ("links:has_link",),
    "regret": ("regrets:regret",),
    **dict.fromkeys(("proper", "strictly_proper"), ("properness:proper",)),
}
