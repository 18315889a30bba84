import os

from hypothesis import HealthCheck, settings

# A method that breaks must fail its test, and not just leave a note.
os.environ.setdefault("WORKBENCH_DEBUG", "1")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
