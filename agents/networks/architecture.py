"""Which agent: the settings that its weights cannot be used without."""

from typing import Literal

import numpy as np
from pydantic import ConfigDict, Field

from ..files import Record

Weights = dict[str, np.ndarray]


class Architecture(Record):
    model_config = ConfigDict(allow_inf_nan=False)

    agent: Literal["blend", "neural", "logic"] = "blend"
    neural: Literal["pixels", "objects"] = "pixels"
    """What the network sees."""
    blender: Literal["logic", "neural", "both"] = "logic"
    rigid: bool = False
    """Hand each step to one side: the network if beta > 0.5, else the rules."""
    advice: float = Field(default=5.0, ge=0)
    """An advised network's logits start this far ahead for the rules' choice. With 0, none is advised or taught."""
    advise_pixels: bool = True
    """Without it, a network on pixels is the paper's, and knows nothing of the rules' choice."""
    temperature: float = Field(default=0.015, gt=0)
    """Tau in softmax(action values / tau)."""
    margin: float = Field(default=0.1, ge=0, le=1)
    """Added to the value of the action that the rules, as written, decide on."""
    sharpness: float = Field(default=5.0, gt=0)
    """K in sigmoid(k * (neural - logic))."""

    @property
    def has_rules(self) -> bool:
        return self.agent != "neural"

    @property
    def has_network(self) -> bool:
        return self.agent != "logic"

    @property
    def pixels(self) -> bool:
        return self.has_network and self.neural == "pixels"

    @property
    def advised(self) -> bool:
        return self.agent == "blend" and (self.advise_pixels or not self.pixels) and self.advice > 0

    @property
    def has_features(self) -> bool:
        """The object critic reads them too."""
        return self.has_rules or not self.pixels
