"""The binomial upper tail as a Vega expression, for ranges too large for a lookup table."""

# Longer tails use a normal approximation, with an absolute error below 1e-5.
MAX_SUMMED_TERMS = 20


def build_tail_expression(count: str, p: str) -> str:
    """Return a Vega expression for P(X >= count), with X ~ Binomial(flips, p) and count > 0.

    The arguments are Vega expressions. The chart must define `flips`.
    """
    count, p, q = f"({count})", f"({p})", f"(1 - ({p}))"
    # Horner's rule on the ratios of consecutive PMF terms, from X = flips downwards.
    series = "1"
    for term in range(MAX_SUMMED_TERMS - 1, 0, -1):
        ratio = f"(flips - {term - 1}) / {term} * {q} / {p}"
        series = f"1 + (flips - {count} < {term} ? 0 : {ratio} * ({series}))"

    # Peizer and Pratt's normal approximation. At the mean, `precision` would be 0 / 0.
    heads, tails = f"({count} - 0.5)", f"(flips - {count} + 0.5)"
    deviation = f"({heads} - flips * {p})"
    shift = (
        f"1 / 6 - {p} / 3"
        f" + 0.02 * ({q} / {count} - {p} / (flips - {count} + 1) + ({q} - 0.5) / (flips + 1))"
    )
    deviance = f"2 * ({heads} * log({heads} / flips / {p}) + {tails} * log({tails} / flips / {q}))"
    precision = (
        f"abs({deviation}) < 0.01 ? 1 / (flips * {p} * {q}) : {deviance} / pow({deviation}, 2)"
    )
    z = f"({deviation} + {shift}) * sqrt(({precision}) / (1 + 1 / (6 * flips)))"
    exact_sum = f"pow({p}, flips) * ({series})"
    return f"(flips - {count} < {MAX_SUMMED_TERMS} ? {exact_sum} : cumulativeNormal(-{z}))"
