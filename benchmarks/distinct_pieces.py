"""Puzzles of the kind of Owen's and of Eternity II: the frame has labels of its own, and no two pieces look alike."""

import random

Joint = tuple[int, int]  # twice its middle's row and column


def puzzle(rows: int, cols: int, frame_labels: int, inner_labels: int, seed: str) -> str:
    """A solvable one, in the `pieces` format. The labels must allow that many different pieces."""
    rng = random.Random(f"{rows}x{cols}f{frame_labels}i{inner_labels}s{seed}")
    labels: dict[Joint, int] = {}

    def label(joint: Joint) -> int:
        depth = min(*joint, 2 * rows - joint[0], 2 * cols - joint[1])
        if depth > 0 and joint not in labels:
            labels[joint] = rng.randint(1, frame_labels) if depth == 1 else frame_labels + rng.randint(1, inner_labels)
        return labels.get(joint, 0)

    middles = [(2 * row + 1, 2 * col + 1) for row in range(rows) for col in range(cols)]
    cells = [[(y - 1, x), (y, x + 1), (y + 1, x), (y, x - 1)] for y, x in middles]
    while True:
        pieces: set[tuple[int, ...]] = set()
        for joints in rng.sample(cells, len(cells)):
            edges = tuple(map(label, joints))
            looks = {edges[at:] + edges[:at] for at in range(4)}
            if len(looks) < 4 or min(looks) in pieces:
                labels.pop(rng.choice(joints), None)
                break
            pieces.add(min(looks))
        else:
            lines = (" ".join(map(str, piece)) for piece in rng.sample(sorted(pieces), len(pieces)))
            return "\n".join([f"{cols} {rows}", *lines, ""])
