"""The models that come with the package."""

from pathlib import Path

SHIPPED_MODELS = Path(__file__).parents[1] / "weights"
