"""Freeway."""

from ..spec import Category, GameSpec
from .adapter import ACTIONS, SCREEN, Adapter


class Freeway(Adapter):
    rom = "freeway"
    spec = GameSpec(
        name="freeway",
        actions=ACTIONS,
        size=SCREEN,
        controlled="Chicken",
        categories=(
            Category("Chicken", 2, "You are the left one. The right one belongs to a second player and stays put."),
            Category("Car", 10, "One in each lane."),
        ),
        variants={"paper": ()},
    )


ADAPTER = Freeway
