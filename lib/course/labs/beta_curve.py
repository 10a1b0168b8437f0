"""The Beta distribution as Vega expressions, for parameters that depend on the controls.

Vega has no special functions, so the density uses Stirling's series and the quantiles use a
cumulative sum over a grid. The browser tests compare both with `lib.Beta`.
"""

import altair as alt

from lib.course.labs import plot
from lib.course.labs.theme import BLUE

POINT_COUNT = 401
# The grid is uniform in u, where logit(p) = location + scale * sinh(u). It is dense near the mode
# and extends far into the tails, even where the density is infinite at 0 or 1.
MAX_U = 4
U_STEP = 2 * MAX_U / (POINT_COUNT - 1)
ROW_U = f"(datum.i * {U_STEP} - {MAX_U})"  # u at the current row, whose index is `datum.i`


def define_beta(name: str, a: str, b: str) -> dict[str, str]:
    """Return formulas that define `name` as Beta(a, b), with fields a, b, mean, sd and peak_x.

    A formula is a named Vega expression. `peak_x` is the mode, moved just inside (0, 1) if it is
    0 or 1, so that the density there, the formula `<name>_height`, is finite.
    """
    shape = f"{name}_shape"
    formulas = {shape: f"{{a: {a}, b: {b}}}"}
    a, b, total = f"{shape}.a", f"{shape}.b", f"({shape}.a + {shape}.b)"
    peak_x = (
        f"min({a}, {b}) > 1 ? ({a} - 1) / ({total} - 2) : {a} == {b} ? 0.5"
        f" : {a} < {b} ? {a} / {total} / 20 : 1 - {b} / {total} / 20"
    )
    return formulas | {
        name: (
            f"{{a: {a}, b: {b}, mean: {a} / {total}, peak_x: {peak_x},"
            f" sd: sqrt({a} * {b} / ({total} + 1)) / {total}, log_beta: {log_beta(a, b)}}}"
        ),
        f"{name}_height": _beta_pdf(name, f"log({name}.peak_x)", f"log(1 - {name}.peak_x)"),
    }


def log_beta(a: str, b: str) -> str:
    """Return a Vega expression for the logarithm of the beta function B(a, b)."""
    return f"({_log_gamma(a)} + {_log_gamma(b)} - {_log_gamma(f'{a} + {b}')})"


def make_curve(name: str) -> alt.Chart:
    """Return the density of `name` on the grid, with `y` clipped just above the y limit, `top`."""
    return plot.add_columns(
        plot.make_rows(POINT_COUNT),
        logit=_map_to_logit(name, ROW_U),
        x="1 / (1 + exp(-datum.logit))",
        density=_beta_pdf(name, "-log(1 + exp(-datum.logit))", "-log(1 + exp(datum.logit))"),
        y="min(datum.density, 1.1 * top)",
    )


def shade_interval(name: str, low: str, high: str, color: str) -> alt.Chart:
    """Return a layer for `make_curve`'s rows that fills the area from `low` to `high`."""
    x = f"clamp(datum.x, max({low}, 1e-12), min({high}, 1 - 1e-12))"
    y = f"min({_beta_pdf(name, 'log(datum.x)', 'log(1 - datum.x)')}, 1.1 * top)"
    is_near_interval = f"inrange(datum.x, [{low} - {name}.sd / 4, {high} + {name}.sd / 4])"
    outline = plot.add_columns(alt.Chart().transform_filter(is_near_interval), x=x, y=y)
    return outline.mark_area(color=color, opacity=0.25, clip=True)


def draw_posterior(*summary_lines: str) -> alt.LayerChart:
    """Draw the Beta named `posterior`, and its 95% interval: `datum.low` to `datum.high`."""
    # The mass of a step is the density times dp/du, up to a constant.
    mass = f"datum.density * datum.x / (1 + exp(datum.logit)) * (exp({ROW_U}) + exp(-{ROW_U}))"
    grid = plot.add_columns(make_curve("posterior"), mass=mass)
    grid = grid.transform_window(cumulative="sum(mass)").transform_joinaggregate(total="sum(mass)")
    low, high = _beta_ppf("posterior", 0.025), _beta_ppf("posterior", 0.975)
    grid = plot.add_columns(grid, low_here=low, high_here=high)  # Non-zero in one row each.
    return plot.group_layers(
        grid.transform_joinaggregate(low="max(low_here)", high="max(high_here)"),
        shade_interval("posterior", "datum.low", "datum.high", BLUE),
        alt.Chart().mark_line(color=BLUE, strokeWidth=2.5, clip=True),
        plot.draw_summary_text(alt.Chart().transform_filter("datum.i == 0"), *summary_lines),
    )


def _map_to_logit(name: str, u: str) -> str:
    sinh = f"(exp({u}) - exp(-({u}))) / 2"
    return f"log({name}.a / {name}.b) + sqrt(1 / {name}.a + 1 / {name}.b) * {sinh}"


def _beta_pdf(name: str, log_p: str, log_one_minus_p: str) -> str:
    return f"exp(({name}.a - 1) * {log_p} + ({name}.b - 1) * {log_one_minus_p} - {name}.log_beta)"


def _beta_ppf(name: str, probability: float) -> str:
    """Return the quantile at `probability` if it lies in this row's grid step, otherwise 0."""
    overshoot = f"(datum.cumulative - {probability} * datum.total) / datum.mass"
    logit = _map_to_logit(name, f"{ROW_U} + {U_STEP} * (0.5 - {overshoot})")
    return f"inrange({overshoot}, [0, 1]) && datum.mass > 0 ? 1 / (1 + exp(-({logit}))) : 0"


def _log_gamma(x: str) -> str:
    """Return Stirling's series at x + 3 (error below 1e-5), shifted to x by the recurrence."""
    x, z = f"({x})", f"({x} + 3)"
    return (
        f"(({z} - 0.5) * log({z}) - {z} + log(2 * PI) / 2 + 1 / (12 * {z})"
        f" - 1 / (360 * pow({z}, 3)) - log({x} * ({x} + 1) * ({x} + 2)))"
    )
