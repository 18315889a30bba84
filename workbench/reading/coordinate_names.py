"""What a coordinate of a written-out vector is called. Results need it, and must load no arithmetic."""


def coordinate(name: str, index: int) -> str:
    return f"{name}_{index}".replace("-", "minus")
