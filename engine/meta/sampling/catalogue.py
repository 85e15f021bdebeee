"""The samplers on offer. To add one, write its class and name it in `AnySampler`."""

from typing import get_args

from fitbench.engine.meta.sampling.asmo import Asmo
from fitbench.engine.meta.sampling.simple import Over, OverUnder, Reweight, Smote, Under

AnySampler = Over | Under | OverUnder | Smote | Asmo | Reweight

SAMPLERS: dict[str, type[AnySampler]] = {
    sampler.model_fields["kind"].default: sampler for sampler in get_args(AnySampler)
}
