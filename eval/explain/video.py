"""An explanation as a GIF or an MP4: the frame, who acts, and the rule that decided."""

import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import imageio_ffmpeg
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ...agents.errors import BlendsmithError
from ...agents.files import write_atomically
from ..evidence.narration import PRESENT, H, W, X, Y
from ..figures import one_score
from ..report.destinations import VIDEOS, check_file
from .explanation import Explanation
from .pictures import FOR, heat_map
from .proofs import THE_SCENE
from .words import Wording

STEPS_PER_SECOND = 15
SIZE, _SCREEN = (864, 528), (400, 528)
_LEFT, _RIGHT = _SCREEN[0] + 24, SIZE[0] - 24
_PAPER, _INK, _FAINT, _TRACK = "#ffffff", "#17202e", "#5d6879", "#e9edf2"
_RULES, _NETWORK, _BOUND = "#1f6fd6", "#e2670f", "#5dffb0"


def write_video(explanation: Explanation, path: Path | str) -> None:
    """At the game's own speed. The suffix of `path` chooses the format."""
    check_file(path := Path(path), VIDEOS)
    wording = Wording(explanation)
    pictures = (_picture(explanation, wording, step) for step in range(len(explanation.footage)))
    write_atomically(path, _gif(pictures) if path.suffix.lower() == ".gif" else _mp4(pictures))


def _gif(pictures: Iterator[Image.Image]) -> bytes:
    reduced = (picture.quantize(128, Image.Quantize.FASTOCTREE) for picture in pictures)
    # A GIF counts in hundredths of a second.
    delay = round(1000 / STEPS_PER_SECOND, -1)
    next(reduced).save(file := BytesIO(), "GIF", save_all=True, append_images=reduced, duration=delay, loop=0)
    return file.getvalue()


def _mp4(pictures: Iterator[Image.Image]) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "video.mp4"
        options = ["-preset", "veryfast", "-movflags", "+faststart"]
        try:
            writer = imageio_ffmpeg.write_frames(str(path), SIZE, fps=STEPS_PER_SECOND, output_params=options)
            writer.send(None)
        except RuntimeError as error:
            raise BlendsmithError(f"An MP4 needs ffmpeg, and a GIF does not. {error}") from None
        for picture in pictures:
            writer.send(picture.tobytes())
        writer.close()
        return path.read_bytes()


def _picture(explanation: Explanation, wording: Wording, step: int) -> Image.Image:
    footage, decisions, actions = explanation.footage, explanation.decisions, explanation.program.spec.actions
    picture = Image.new("RGB", SIZE, _PAPER)
    picture.paste(screen := _screen(explanation, step), tuple((np.subtract(_SCREEN, screen.size) // 2).tolist()))
    draw, beta = ImageDraw.Draw(picture), decisions.beta[step]

    def write(y: int, text: str, size: int = 16, colour: str = _INK, x: int = _LEFT, anchor: str = "la") -> None:
        draw.text((x, y), text, colour, _font(size), anchor)

    def bar(y: int, left: int, rules: float, network: float) -> None:
        for share, colour in ((1, _TRACK), (rules + network, _NETWORK), (rules, _RULES)):
            if width := round(share * (_RIGHT - left)):
                draw.rectangle((left, y, left + width, y + 12), colour)

    write(16, f"Step {footage.start + step:,}", colour=_FAINT)
    write(16, f"Score {one_score(footage.scores[step] - footage.points[step])}", colour=_FAINT, x=_RIGHT, anchor="ra")
    write(40, actions[footage.actions[step]], 36)
    write(88, textwrap.fill(wording.headline(step), 52, max_lines=2))
    write(140, f"Rules {1 - beta:.0%}", colour=_RULES)
    write(140, f"Network {beta:.0%}", colour=_NETWORK, x=_RIGHT, anchor="ra")
    bar(164, _LEFT, 1 - beta, beta)
    likeliest = [each for each in np.argsort(-decisions.blended[step])[:4] if decisions.blended[step, each] >= 0.005]
    for row, action in enumerate(likeliest):
        write(196 + 24 * row, actions[action])
        shares = (1 - beta) * decisions.logic[step, action], beta * decisions.neural[step, action]
        bar(200 + 24 * row, _LEFT + 120, *shares)
    _write_rule(explanation, wording, step, write)
    write(472, "\n".join(text for _, text in wording.hinges(step)[:2]), colour=_FAINT)
    return picture


def _write_rule(explanation: Explanation, wording: Wording, step: int, write: Callable[..., None]) -> None:
    if not explanation.reasons or (proof := explanation.reasons[step].decisive) is None:
        return
    rule = explanation.program.rules[proof.rule]
    write(312, f"{rule.head.predicate}, worth {proof.value:.2f}", 20, _RULES)
    lines = [
        "not " * literal.negated + wording.atom(literal.predicate, condition.objects)
        for literal, condition in zip(rule.body, proof.conditions, strict=True)
    ]
    write(344, "\n".join([part for line in lines for part in textwrap.wrap(line, 50, subsequent_indent="   ")][:6]))


def _screen(explanation: Explanation, step: int) -> Image.Image:
    """The frame, with the merged map and the deciding rule's objects."""
    frame = Image.open(BytesIO(explanation.footage.frames[step]))
    scale = min(_SCREEN[0] / frame.width, _SCREEN[1] / frame.height)
    screen = frame.resize((round(frame.width * scale), round(frame.height * scale)), Image.Resampling.NEAREST)
    shares, beta = explanation.relevance.merged[step], explanation.decisions.beta[step]
    if explanation.attributions and explanation.attributions.maps is not None:
        heat = heat_map(explanation.attributions.maps[step]).convert("RGBA").resize(screen.size)
        screen.paste(heat, mask=heat.getchannel("A").point(lambda alpha: round(alpha * beta)))
        shares = (1 - beta) * explanation.relevance.logic[step]
    proof = explanation.reasons[step].decisive if explanation.reasons else None
    bound = {slot for condition in proof.conditions for slot in condition.objects} - {THE_SCENE} if proof else set()
    draw = ImageDraw.Draw(screen, "RGBA")
    spec = explanation.program.spec
    scale *= frame.width / spec.size[0]
    for slot, row in enumerate(spec.on_screen(explanation.footage.states["objects"][step])):
        if row[PRESENT]:
            centre, reach = row[[X, Y]] * scale, row[[W, H]] * scale / 2 + 3
            box, fill = [*(centre - reach).tolist(), *(centre + reach).tolist()], (*FOR, int(170 * shares[slot] ** 0.5))
            draw.rectangle(box, fill, *((_BOUND, 3) if slot in bound else ("#ffffff70", 1)))
    return screen


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
