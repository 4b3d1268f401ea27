"""Drawing many small boards as a few compound paths, which keeps figures quick and files small."""

from collections import defaultdict

from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ttt_analysis.game.position import Position, cells_in
from ttt_analysis.game.rules import Game
from ttt_analysis.views.palette import BLUE, INK, RULE, VERMILION

_CIRCLE = Path.unit_circle()


class Pen:
    """Coordinates run right and down, and one unit is `points` printed points."""

    def __init__(self, game: Game, points: float) -> None:
        self._game, self._points = game, points
        self._paths: dict[tuple[int, str, str, float], list[Path]] = defaultdict(list)

    def line(self, points: list[tuple[float, float]], colour: str, weight: float, layer: int = 1) -> None:
        self._paths[layer, "none", colour, round(weight, 2)].append(Path(points))

    def board(self, position: Position, x: float, y: float, cell: float, grid: str = RULE) -> None:
        """`x` and `y` are its top left corner, and `cell` is the side of a cell."""
        game, scale = self._game, cell * self._points
        thin = min(1.6, max(0.35, scale / 60))
        for col in range(1, game.cols):
            self.line([(x + col * cell, y), (x + col * cell, y + game.rows * cell)], grid, thin)
        for row in range(1, game.rows):
            self.line([(x, y + row * cell), (x + game.cols * cell, y + row * cell)], grid, thin)
        reach, weight = 0.27 * cell, min(0.12 * scale, 2 + 0.035 * scale)
        for index in cells_in(position.x):
            mx, my = self.middle(index, x, y, cell)
            for slope in (-reach, reach):
                self.line([(mx - reach, my - slope), (mx + reach, my + slope)], BLUE, weight, 2)
        for index in cells_in(position.o):
            ring = _CIRCLE.vertices * 1.1 * reach + self.middle(index, x, y, cell)  # type: ignore[operator]
            self._paths[2, "none", VERMILION, round(weight, 2)].append(Path(ring, _CIRCLE.codes))
        for line in map(cells_in, game.lines_in(position.sides[1])):
            self.line(
                [self.middle(line[0], x, y, cell), self.middle(line[-1], x, y, cell)], INK, 0.8 * weight, 3
            )

    def shade(self, index: int, x: float, y: float, cell: float, fill: str) -> None:
        mx, my = self.middle(index, x, y, cell)
        left, top, side = mx - 0.46 * cell, my - 0.46 * cell, 0.92 * cell
        corners = [
            (left, top),
            (left + side, top),
            (left + side, top + side),
            (left, top + side),
            (left, top),
        ]
        self._paths[0, fill, "none", 0.8].append(Path(corners, closed=True))

    def middle(self, index: int, x: float, y: float, cell: float) -> tuple[float, float]:
        row, col = divmod(index, self._game.cols)
        return x + (col + 0.5) * cell, y + (row + 0.5) * cell

    def draw(self, ax: Axes) -> None:
        for (layer, fill, edge, weight), paths in self._paths.items():
            path = Path.make_compound_path(*paths)
            ax.add_artist(
                PathPatch(path, fc=fill, ec=edge, lw=weight, capstyle="round", zorder=layer, clip_on=False)
            )
