"""Train the shifted ramp and the hinge on noisy data, and mark the points that are not robust."""

import sys

import numpy as np
from matplotlib.figure import Figure

from workbench.experiments import MarginClassifier

GAMMA = 0.1
LOSSES = {"shifted ramp": "clip((1 - t + 1)/2, 0, 1)", "hinge": "max(0, 1 - t)"}

random = np.random.default_rng(0)
signs = random.choice([-1, 1], 300)
points = signs[:, None] * [0.3, 0] + random.normal(size=(300, 2)) * [0.08, 0.12]
# A tenth of the points lie far out, on the wrong side.
points[:30] += signs[:30, None] * [-0.9, 0.7]
points /= np.maximum(1, np.linalg.norm(points, axis=1))[:, None]

figure = Figure(figsize=(9, 4.6), layout="constrained")
for axes, (name, loss) in zip(figure.subplots(1, 2), LOSSES.items(), strict=True):
    model = MarginClassifier(loss, unit_norm=True).fit(points, signs)
    fragile = signs * model.decision_function(points) <= GAMMA
    axes.plot(*points[signs > 0].T, "k+", *points[signs < 0].T, "k.", markersize=4)
    axes.plot(*points[fragile].T, "ko", fillstyle="none", markersize=9)
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 3)] * 2), axis=-1)
    heights = model.decision_function(grid.reshape(-1, 2)).reshape(3, 3)
    axes.contour(
        *grid.transpose(2, 0, 1), heights, [-GAMMA, 0, GAMMA], colors="k", linestyles=[":", "-", ":"]
    )
    axes.set(title=f"{name}: {fragile.sum()} points are not robust", aspect="equal")
    print(axes.get_title())
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "robust_training.png")
