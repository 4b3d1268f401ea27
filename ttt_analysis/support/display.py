"""The one seam through which results reach `views`, so that they can draw themselves in Jupyter."""

from importlib import import_module


class DrawsItself:
    __slots__ = ()

    def _repr_html_(self) -> str:
        return str(import_module("ttt_analysis.views.notebook").to_html(self))
