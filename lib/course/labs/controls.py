"""The input controls of the interactive charts, and their validation.

Each control defines two Vega parameters: `NAME_input`, the raw input, and `NAME`, the validated
value. A control's `expression` parses its input and its `text_expression` formats its value.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt

# JupyterLab intercepts keystrokes in a slider or drop-down without this data attribute. Vega drops
# custom attributes from the inputs "range", "select" and "radio", but keeps them for "RANGE".
SLIDER_BINDING = {"input": "RANGE", "step": 1, "data-lm-suppress-shortcuts": ""}

INPUT_ERROR = "problem"  # The Vega parameter that holds the first validation error, if any.
Validation = tuple[str, str]  # A Vega expression that detects an error, and the error message.


@dataclass(frozen=True)
class IntegerInput:
    """An integer from `low` to `high`. `too_high_message` overrides the error above `high`.

    The site shows a number field and a slider that ends at `slider_max` (default `high`), and
    JupyterLab only the field. If `has_step_buttons`, JupyterLab shows only a slider.
    """

    name: str
    label: str
    default: int
    low: int
    high: int
    slider_max: int | None = None
    has_step_buttons: bool = False
    too_high_message: str = ""

    @property
    def expression(self) -> str:
        return f"toNumber({self.name}_input)"

    @property
    def text_expression(self) -> str:
        return f"format({self.name}, ',')"

    def build_binding(self) -> dict[str, Any]:
        # Vega puts no space between a label and its input.
        limits = {"name": f"{self.label} ", "min": self.low, "max": self.high, "step": 1}
        if not self.has_step_buttons:
            return {"input": "number", **limits, "data-slider-end": self.slider_max or self.high}
        return {**SLIDER_BINDING, **limits, "style": "width:24em"}

    def build_validations(self) -> list[Validation]:
        value = self.expression
        is_in_range = f"inrange({value}, [{self.low}, {self.high}])"
        message = f"{self.label} must be a whole number from {self.low:,} to {self.high:,}."
        return [
            (f"{value} > {self.high}", self.too_high_message or message),
            (f"!(isValid({value}) && {is_in_range} && !({value} % 1))", message),
        ]


@dataclass(frozen=True)
class ProbabilityInput:
    """A probability from `low` to `high`, which may be typed as 0.56, 56% or 1/6."""

    name: str
    label: str
    default: float
    low: float
    high: float

    def build_binding(self) -> dict[str, Any]:
        limits = {"min": self.low, "max": self.high, "step": 0.01}
        return {"input": "text", "name": f"{self.label} ", "size": 6, **limits}

    @property
    def expression(self) -> str:
        # [numerator, denominator]. The appended 1 is the denominator of a plain number.
        parts = f"split(replace(replace({self.name}_input + '/1', ',', '.'), '%', '/100'), '/')"
        return f"(length({parts}) > 3 ? NaN : {parts}[0] / {parts}[1])"

    @property
    def text_expression(self) -> str:
        return f"format({self.name}, '.4~f')"

    def build_validations(self) -> list[Validation]:
        message = f"{self.label} must be from {self.low} to {self.high}, such as 0.4, 40% or 2/5."
        return [(f"!inrange({self.expression}, [{self.low}, {self.high}])", message)]


@dataclass(frozen=True)
class Select:
    """A choice among `options`, which maps each value to its label. The input is an index.

    The site shows radio buttons, or a slider for integers. JupyterLab always shows a slider.
    """

    name: str
    label: str
    default: str | int
    options: Mapping[str, str] | Mapping[int, str]

    @property
    def expression(self) -> str:
        return f"{list(self.options)}[{self.name}_input]"

    @property
    def text_expression(self) -> str:
        return f"{list(self.options.values())}[{self.name}_input]"

    def build_binding(self) -> dict[str, Any]:
        options = {"options": list(self.options), "labels": list(self.options.values())}
        limits = {"min": 0, "max": len(self.options) - 1}
        return {**SLIDER_BINDING, "name": f"{self.label} ", **options, **limits}


@dataclass(frozen=True)
class Checkbox:
    """A boolean input."""

    name: str
    label: str
    default: bool = False

    @property
    def expression(self) -> str:
        return f"{self.name}_input"

    @property
    def text_expression(self) -> str:
        return f"({self.name} ? 'on' : 'off')"

    def build_binding(self) -> dict[str, Any]:
        return alt.binding_checkbox(name=f"{self.label} ").to_dict()


Control = IntegerInput | ProbabilityInput | Select | Checkbox


def build_parameters(controls: Sequence[Control]) -> list[dict[str, Any]]:
    """Return each control's two Vega parameters, followed by INPUT_ERROR."""
    parameters: list[dict[str, Any]] = []
    validations: list[Validation] = []
    for control in controls:
        default, expression = control.default, control.expression
        if isinstance(control, Select):
            default = list(control.options).index(default)
        if isinstance(control, IntegerInput | ProbabilityInput):
            expression = f"{INPUT_ERROR} ? {default} : {expression}"
            validations += control.build_validations()
        parameters += [
            {"name": f"{control.name}_input", "value": default, "bind": control.build_binding()},
            {"name": control.name, "expr": expression},
        ]
    if any(control.name == "heads" for control in controls):
        condition = "toNumber(heads_input) > toNumber(flips_input)"
        validations.append((condition, "There cannot be more heads than flips."))
    branches = "".join(f"{condition} ? {message!r} : " for condition, message in validations)
    return [*parameters, {"name": INPUT_ERROR, "expr": f"{branches}''"}]
