"""A picture that follows its sliders. Only the parts that move are drawn again."""

import base64
import html
import io
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from helpers.text import tr


class Painter:
    """Draws a figure's fixed parts once, and its moving parts on request."""

    def __init__(self, figure: Figure, moving: Sequence[Artist]) -> None:
        self.figure, self.moving = figure, moving
        self.canvas = FigureCanvasAgg(figure)
        for artist in moving:
            artist.set_animated(True)  # leaves it out of the background
        self.canvas.draw()
        self.background = self.canvas.copy_from_bbox(figure.bbox)

    def png(self) -> bytes:
        self.canvas.restore_region(self.background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        size = self.canvas.get_width_height()
        picture = Image.frombytes("RGB", size, self.canvas.buffer_rgba(), "raw", "RGBX")
        file = io.BytesIO()
        picture.save(file, "png", compress_level=1)
        return file.getvalue()


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """Whole numbers if `step` is an int, and decimals if it is a float."""
    kind = ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider
    return kind(value=value, min=low, max=high, step=step, description=label)


class LivePicture(ipywidgets.VBox):
    """Controls, a picture and a caption.

    `update` gets each control's value by name. It changes the `moving` parts of the figure and
    returns the caption as HTML, with any text of the user's escaped.
    """

    def __init__(
        self, figure: Figure, moving: Sequence[Artist], update: Callable[..., str], **controls: Any
    ) -> None:
        self.update, self.controls = update, controls
        self.picture = ipywidgets.Image(format="png", layout={"max_width": "100%"})
        self.caption = ipywidgets.HTML(layout={"max_width": "100%"})
        for control in controls.values():
            control.style.description_width = "130px"
            control.layout.width = "380px"
            control.observe(self._refresh, "value")
        panel = ipywidgets.Box(
            list(controls.values()),
            layout={"flex_flow": "row wrap", "width": "100%", "max_width": "800px"},
        )
        super().__init__([panel, self.picture, self.caption], layout={"align_items": "flex-start"})
        self.painter = Painter(figure, moving)
        self._draw()

    def _draw(self) -> None:
        values = {name: control.value for name, control in self.controls.items()}
        self.caption.value = self.update(**values)
        self.picture.value = self.painter.png()

    def _refresh(self, _change: Any) -> None:
        try:
            self._draw()
        except Exception as error:  # Jupyter would hide it, and the picture would seem stuck
            self.caption.value = html.escape(tr("✗ Cannot draw this: {error}", error=error))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Add a still picture, for people who read the notebook without running it."""
        still = base64.b64encode(self.picture.value).decode()
        text = tr("<a picture with sliders: run this cell to move them>")
        return super()._repr_mimebundle_(**options) | {"image/png": still, "text/plain": text}
