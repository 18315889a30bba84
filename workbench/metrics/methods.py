"""The methods of this subject, in order, for each kind of goal."""

METHODS: dict[str, tuple[str, ...]] = {}
