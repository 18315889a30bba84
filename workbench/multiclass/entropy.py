def calibrated(goal):
    yield None
def delta(goal):
    yield None
