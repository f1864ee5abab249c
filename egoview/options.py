"""The choices that shape an analysis."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from egoview.errors import InputError

Method = Literal["default", "paper"]
Actions = Literal["short", "long"]
Streams = Literal["frame", "flow", "both"]
Clusterer = Literal["kmeans", "som"]
ClusterBy = Literal["all", "hands", "movement", "place"]
"""What the moments of a cluster share. It has no bearing on the weights, and so is not among the `Options`."""
Encoder = Literal["ensemble", "dinov2"]

ACTION, CAMERA, SCENE = VIEWS = "action", "camera", "scene"
"""The views of a moment: the learned embedding, the camera's motion, and the look of the scene."""
CLUSTERED_VIEW = {"hands": ACTION, "movement": CAMERA, "place": SCENE}
MAX_CLUSTERS = 100
_CHOICES = {"method": Method, "actions": Actions, "streams": Streams, "clusterer": Clusterer, "encoder": Encoder}


@dataclass(frozen=True)
class Options:
    """All that decides an analysis's result, the footage aside. The device is not among them."""

    method: Method = "default"
    actions: Actions = "short"
    streams: Streams = "both"
    clusterer: Clusterer = "kmeans"
    encoder: Encoder = "ensemble"
    seed: int = 0
    schedule: float = 1.0
    """Multiplies the number of training steps."""

    def __post_init__(self) -> None:
        for name, kind in _CHOICES.items():
            if (value := getattr(self, name)) not in get_args(kind):
                raise InputError(f"The {name} must be {' or '.join(get_args(kind))}, not {value!r}.")
        if (self.method, self.encoder) == ("paper", "dinov2"):
            raise InputError("The paper's method trains its own encoders. DINOv2 works with the default method.")
        seed: object = self.seed
        schedule: object = self.schedule
        if not (isinstance(seed, Integral) and 0 <= self.seed < 2**31):
            raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1}, not {self.seed!r}.")
        if not (isinstance(schedule, Real) and 0 < self.schedule <= 1000):
            raise InputError(f"The schedule must be a number above 0 and at most 1000, not {self.schedule!r}.")
        # NumPy's numbers would neither save as JSON nor give the same cache keys.
        object.__setattr__(self, "seed", int(self.seed))
        object.__setattr__(self, "schedule", float(self.schedule))

    @property
    def splice_seconds(self) -> float:
        return 2.0 if self.actions == "short" else 10.0
