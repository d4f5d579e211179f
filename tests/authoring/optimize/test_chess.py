import numpy as np
import pytest

from blendsmith.authoring.optimize import optimize
from blendsmith.authoring.optimize.chess import board, endgame
from blendsmith.authoring.optimize.chess.problem import KingRookKing

DEPTHS = [27, 78, 246, 81, 198, 471, 592, 683, 1433, 1712, 1985, 2854, 3597, 4194, 4553, 2166, 390]
DRAWS = 2796


def position(squares):
    return np.array([[n for file, rank in squares.split() for n in ("abcdefgh".index(file), int(rank) - 1)]], np.uint8)


def test_the_table_has_the_published_count_at_every_depth():
    assert np.bincount(endgame.depth(board.legal_positions())).tolist() == [*DEPTHS, DRAWS]


@pytest.mark.parametrize(
    ("squares", "depth"),
    [
        ("c1 a3 a1", 0),
        ("c1 b2 a1", endgame.DRAW),
        ("h8 b2 a1", endgame.DRAW),
        ("b1 h8 a1", endgame.ILLEGAL),
        ("c1 c1 a1", endgame.ILLEGAL),
    ],
    ids=["mate", "stalemate", "the rook falls", "kings touch", "one square"],
)
def test_known_positions(squares, depth):
    assert endgame.depth(position(squares)) == depth


def test_all_images_of_a_position_share_one_form_of_the_same_depth():
    positions = board.legal_positions()[::7]
    pieces = positions.reshape(-1, 3, 2)
    for mirrored in (pieces, pieces[..., ::-1]):
        for flips in ([0, 0], [0, 1], [1, 0], [1, 1]):
            image = np.where(flips, 7 - mirrored, mirrored).reshape(-1, 6)
            assert (board.canonical(image) == positions).all()
            assert (endgame.depth(image) == endgame.depth(positions)).all()


def test_geometry_describes_a_mate():
    facts = {name: values[0] for name, values in board.geometry(position("c1 a3 a1")).items()}
    holding = {name for name, value in facts.items() if value is np.True_}
    assert holding == {"opposition", "l_shape", "aligned(white_king, black_king)", "aligned(rook, black_king)"}
    assert (facts["corner_distance(black_king)"], facts["centre_distance(white_king)"]) == (0, 3)
    assert board.geometry(position("c1 d1 a1"))["between(rook, white_king, black_king)"] == [True]


def test_the_search_finds_most_mates_and_learns_what_they_look_like():
    outcome = optimize(KingRookKing(), 5_000, seed=1000)
    assert (outcome.costs == 0).sum() >= 20
    assert [each.threshold for each in outcome.rounds] == [8, 4, 2, 0]
    assert outcome.rounds[-1].precision > 0.8
