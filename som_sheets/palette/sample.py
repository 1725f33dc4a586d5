"""The picture for the demo."""

from pathlib import Path

SAMPLE_PICTURE = Path(__file__).with_name("coffee.jpg")  # by Rachel Michetti, CC0; reduced
