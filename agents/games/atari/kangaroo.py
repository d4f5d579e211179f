"""Kangaroo."""

from collections.abc import Mapping

from ..motion import Box
from ..spec import Category, GameSpec, Skill
from .adapter import ACTIONS, FIRE_ACTIONS, SCREEN, Adapter


class Kangaroo(Adapter):
    rom = "kangaroo"
    spec = GameSpec(
        name="kangaroo",
        actions=ACTIONS,
        size=SCREEN,
        controlled="Player",
        categories=(
            Category(
                "Player",
                1,
                "You, the mother kangaroo.",
                {
                    "climbing": "1 on a ladder, else 0",
                    "jumping": "1 during a jump, else 0",
                    "ducking": "1 while ducking, else 0",
                    "punching": "1 while punching, else 0",
                },
            ),
            Category("Child", 1, "The baby kangaroo, on the top platform."),
            Category("Monkey", 4, "An enemy."),
            Category("FallingCoconut", 1, "Drops from the top."),
            Category("ThrownCoconut", 3, "Thrown by a monkey."),
            Category("Fruit", 3, "Worth points."),
            Category("Bell", 1, "Brings back the fruit."),
            Category("Ladder", 6, "Joins two platforms.", fixed=True),
            Category("Platform", 20, "Its top is the surface to stand on.", fixed=True),
        ),
        scene_fields={"level": "1, 2 or 3", "time": "counts down from 2000"},
        skills={"punching": Skill(FIRE_ACTIONS, ("punch", "fire"), fields=("punching",))},
        modifications={
            "disable_monkeys": "no monkeys",
            "disable_coconut": "no falling coconut",
            "change_level_0": "always level 1",
        },
        variants={"paper": ("disable_coconut", "change_level_0")},
    )

    def boxes(self, ram: list[int]) -> Mapping[int, Box]:
        return {slot: box for slot, box in self.extract(ram).items() if box[0] < 160 and 0 <= box[1] < 180}

    def scene(self, ram: list[int]) -> tuple[float, ...]:
        return ram[36] + 1, (ram[59] // 16 * 10 + ram[59] % 16) * 100

    def in_play(self, ram: list[int]) -> bool:
        return ram[54] == 0


ADAPTER = Kangaroo
