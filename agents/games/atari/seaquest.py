"""Seaquest."""

from ..motion import Box
from ..spec import Category, GameSpec, Skill
from .adapter import ACTIONS, FIRE_ACTIONS, SCREEN, Adapter


class Seaquest(Adapter):
    rom = "seaquest"
    spec = GameSpec(
        name="seaquest",
        actions=ACTIONS,
        size=SCREEN,
        controlled="Player",
        categories=(
            Category("Player", 1, "Your submarine."),
            Category("Shark", 12, "Swims along a lane, bobbing up and down. Deadly to touch."),
            Category("Submarine", 12, "An enemy submarine in a lane. Deadly to touch."),
            Category("Diver", 4, "Swims along a lane. Touch him to take him aboard."),
            Category("EnemyMissile", 4, "Runs ahead of an enemy submarine along its lane. Deadly to touch."),
            Category("SurfaceSubmarine", 1, "Patrols the surface. Deadly to touch."),
            Category("PlayerMissile", 1, "Your torpedo."),
            Category("OxygenBar", 1, "Always present. `value` is the air left, from 64 (full) to 0.", gauge=True),
            Category("CollectedDiver", 6, "One for each diver aboard.", gauge=True),
        ),
        scene_fields={"level": "1 + the number of full rescues so far", "divers": "divers aboard, 0 to 6"},
        skills={"shooting": Skill(FIRE_ACTIONS, ("shoot", "shot", "fire", "firing", "torpedo"), ("PlayerMissile",))},
        variants={"paper": ()},
    )

    def boxes(self, ram: list[int]) -> dict[int, Box]:
        boxes: dict[int, Box] = {slot: box for slot, box in self.extract(ram).items() if box[0] < 160}
        for slot in list(boxes):
            if 1 <= slot <= 24:
                lane = (slot - 1) % 12 // 3
                if (slot > 12) != (3 < ram[89 + lane] % 8 < 7):
                    del boxes[slot]
                else:
                    boxes[slot] = (*boxes[slot][:4], -1 if ram[89 + lane] & 8 else 1, 0)
        if 0 in boxes:
            boxes[0] = (*boxes[0][:4], -1 if ram[86] else 1, 0)
        boxes[35] = (49, 170, 63, 5, 0, ram[102])
        return boxes

    def scene(self, ram: list[int]) -> tuple[float, ...]:
        return ram[61] + 1, ram[62]

    def in_play(self, ram: list[int]) -> bool:
        return ram[105] == 0


ADAPTER = Seaquest
