#!/usr/bin/env python3
"""Print the README's chart, `benches/speed.svg`, from the tables of `docs/performance.md`."""

import math
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs/performance.md"

# The title of each bar, and its row.
BARS = {
    "fused relu(a*b+c), 1K": "`relu(a*b+c)` 1K",
    "sum, 1K": "sum 1K",
    "exp, 1024²": "exp 1024²",
    "transpose, 1024²": "copy transpose 1024",
    "matmul, 1024³": "matmul 1024x1024x1024, f32, a @ b",
    "sort, 1M": "sort 1M",
    "FFT, 1024": "FFT of 1024",
    "ResNet-18, one image": "ResNet-18, one image",
    "MiniLM, 128 tokens": "MiniLM, 128 tokens",
    "training step, small GPT": "step GPT, 8 texts of 128",
}
WIDTH, TOP, PITCH = 640, 40, 22
# A logarithmic axis: where a ratio of 1 lies, and how far each doubling goes.
LEVEL, OCTAVE = 300, 100


def measured(name: str) -> tuple[str, float]:
    """The peer and the ratio in the first row of that name."""
    for line in PAGE.read_text().splitlines():
        cells = [cell.strip() for cell in line.split("|")]
        if cells[1:2] == [name]:
            return cells[3], float(cells[5].strip("*"))
    raise SystemExit(f"{PAGE} has no row {name!r}")


def bar(y: int, title: str, peer: str, ratio: float) -> str:
    end = round(LEVEL + OCTAVE * math.log2(ratio))
    colour = "#2a7ab0" if ratio >= 1 else "#c4602a"
    return (
        f'<text x="10" y="{y + 13}">{title}</text>'
        f'<rect x="{min(end, LEVEL)}" y="{y}" width="{abs(end - LEVEL)}" height="16" fill="{colour}"/>'
        f'<text x="{max(end, LEVEL) + 6}" y="{y + 13}">{ratio:.1f}× {peer}</text>'
    )


def main() -> None:
    height = TOP + PITCH * len(BARS) + 6
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13">\n'
        '<rect width="100%" height="100%" fill="white"/>\n'
        '<text x="10" y="22" font-weight="bold">The fastest peer’s time divided by ours, on a logarithmic scale</text>'
    )
    for index, (title, name) in enumerate(BARS.items()):
        print(bar(TOP + PITCH * index, title, *measured(name)))
    print(f'<path d="M{LEVEL} {TOP - 6}V{height - 6}" stroke="black"/>\n</svg>')


if __name__ == "__main__":
    main()
