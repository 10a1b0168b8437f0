"""Store the figures with a 256-colour palette, which makes them about a third of the size."""

from PIL import Image
from sphinx.application import Sphinx


def compress_figures(app: Sphinx, exception: Exception | None) -> None:
    if exception:
        return
    for path in (app.outdir / "_images").glob("*.png"):
        with Image.open(path) as image:
            if image.mode != "P":  # "P" is Pillow's palette mode.
                image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(path)


def setup(app: Sphinx) -> None:
    app.connect("build-finished", compress_figures)
