def counterexample(goal):
    yield None
