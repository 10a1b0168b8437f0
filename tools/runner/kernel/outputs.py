"""Convert a cell's streams, values and exceptions to nbformat outputs."""

import io
import sys
import traceback
from base64 import b64encode
from collections.abc import Callable
from typing import Any, override

Output = dict[str, Any]

MAX_CHARACTERS = 100_000
MAX_DISPLAYS = 200
STREAM_BUFFER_SIZE = 1000
LEADING_FRAME_COUNT, TRAILING_FRAME_COUNT = 4, 3  # of a shortened traceback
TRUNCATION_NOTICE = "\n[The rest of this cell's output is left out, as there is too much.]\n"
REPR_METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "application/json": "_repr_json_",
}
CELL_FILENAME_PREFIX = "<cell "


class OutputPublisher:
    """Sends one cell's outputs, up to limits that keep an infinite loop from filling the page."""

    def __init__(self, send: Callable[[Output], None] | None) -> None:
        self.send = send
        self.character_count = self.display_count = 0
        self.streams = [OutputStream(name, self) for name in ("stdout", "stderr")]

    def is_within_limits(self) -> bool:
        return self.character_count <= MAX_CHARACTERS and self.display_count <= MAX_DISPLAYS

    def publish_text(self, stream_name: str, text: str) -> None:
        if self.send and self.is_within_limits():
            remaining_count = MAX_CHARACTERS - self.character_count
            self.character_count += len(text)
            text = text if self.is_within_limits() else text[:remaining_count] + TRUNCATION_NOTICE
            self.send({"output_type": "stream", "name": stream_name, "text": text})

    def publish_value(self, value: object, output_type: str) -> None:
        self.flush_streams()
        if self.send and self.is_within_limits():
            if self.display_count == MAX_DISPLAYS:
                self.publish_text("stdout", TRUNCATION_NOTICE)
            else:
                self.send({"output_type": output_type, **build_mime_bundle(value)})
            self.display_count += 1

    def display(self, *values: object) -> None:
        for value in values:
            self.publish_value(value, "display_data")

    def flush_streams(self) -> None:
        for stream in self.streams:
            stream.flush()


class OutputStream(io.TextIOBase):
    """A line-buffered stdout or stderr."""

    def __init__(self, name: str, publisher: OutputPublisher) -> None:
        self.name, self.publisher, self.pending_text = name, publisher, ""

    @override
    def write(self, text: str) -> int:
        self.pending_text += text
        if "\n" in text or len(self.pending_text) > STREAM_BUFFER_SIZE:
            self.flush()
        return len(text)

    @override
    def flush(self) -> None:
        if self.pending_text:
            self.publisher.publish_text(self.name, self.pending_text)
        self.pending_text = ""


def build_mime_bundle(value: Any) -> Output:
    """Return the `data` and `metadata` of `value`, by IPython's rich display protocol."""
    data: dict[str, Any] = {"text/plain": repr(value)}
    metadata: dict[str, Any] = {}
    figure_module = sys.modules.get("matplotlib.figure")  # Importing it would slow every start.
    if figure_module and isinstance(value, figure_module.Figure):
        image = io.BytesIO()
        value.savefig(image, format="png", bbox_inches="tight")
        data["image/png"] = image.getvalue()
    elif not isinstance(value, type):
        for mime_type, method in REPR_METHODS.items():
            content, content_metadata = _call_repr(value, method)
            if content is not None:
                data[mime_type] = content
            if content_metadata:
                metadata[mime_type] = content_metadata
        bundle, bundle_metadata = _call_repr(value, "_repr_mimebundle_", include=None, exclude=None)
        data |= bundle or {}
        metadata |= bundle_metadata or {}
    for mime_type, content in data.items():
        if isinstance(content, bytes):
            data[mime_type] = b64encode(content).decode()
    return {"data": data, "metadata": metadata}


def _call_repr(value: object, method: str, **kwargs: None) -> tuple[Any, Any]:
    result = getattr(value, method)(**kwargs) if hasattr(type(value), method) else None
    return result if isinstance(result, tuple) else (result, None)


def format_error(error: BaseException) -> Output:
    """Return an error output whose traceback has only the frames in the notebook's cells."""
    summary = traceback.TracebackException.from_exception(error)
    frames = [frame for frame in summary.stack if frame.filename.startswith(CELL_FILENAME_PREFIX)]
    frame_texts = [_format_frame(frame.lineno, frame.name, frame.line) for frame in frames]
    omitted_count = len(frame_texts) - LEADING_FRAME_COUNT - TRAILING_FRAME_COUNT
    if omitted_count > 1:
        notice = f"... and {omitted_count} more calls ..."
        frame_texts[LEADING_FRAME_COUNT:-TRAILING_FRAME_COUNT] = [notice]
    if isinstance(error, ModuleNotFoundError):
        message = [f"ModuleNotFoundError: {error.name} is not among the packages in the page."]
    else:
        message = [line.rstrip("\n") for line in summary.format_exception_only()]
    if isinstance(error, SyntaxError) and str(error.filename).startswith(CELL_FILENAME_PREFIX):
        message[0] = _format_frame(error.lineno, "<module>", code=None)
        if (error.text or "").lstrip().startswith(("%", "!")):
            message.append("Lines that start with % or ! work only in Jupyter.")
    return {
        "output_type": "error",
        "ename": type(error).__name__,
        "evalue": str(error),
        "traceback": [*frame_texts, *message],
    }


def _format_frame(lineno: int | None, function: str, code: str | None) -> str:
    is_top_level = function == "<module>"
    label = f"Line {lineno}" if is_top_level else f"In {function}, line {lineno} of its cell"
    return f"{label}:\n    {code}" if code else f"{label}:"
