"""Files with random damage. TILEWRIGHT_FUZZ=100 makes a hundred times as many."""

import os
import random

RUNS = 800 * int(os.environ.get("TILEWRIGHT_FUZZ", "1"))
SCRAPS = [
    *(bytes([byte]) for byte in b"\n\n\r\t  ,;#\"'0011289AFaz_+-.{}[]:&=%\0\x0b\x1a\x1c\xff"),
    *(
        each.encode()
        for each in ("\r\n", "\ufeff", "\u00b2", "\u0663", "\u2028", "9" * 30, "9" * 5000, "1e999", "1e+99")
    ),
    *(b"null", b"true", b"[]", b"\\ud800", b"top right bottom left\n", b"&hints=1.2", b"&board_pieces=001002003004"),
]


def damaged(seeds, runs=RUNS):
    rng = random.Random(1)
    for _ in range(runs):
        data = rng.choice(seeds)
        for _ in range(rng.choice((0, 1, 1, 1, 2, 4))):
            at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
            new = rng.choice((b"", rng.choice(SCRAPS), rng.choice(SCRAPS), data[other : other + 12], rng.randbytes(1)))
            data = data[:at] + new + data[at + rng.choice((0, 0, 1, 1, len(new), 9, len(data))) :]
        yield data
