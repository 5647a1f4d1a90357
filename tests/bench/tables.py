"""The Markdown tables in which each part of the benchmark prints its figures."""

import operator
import statistics


def print_table(title, header, rows):
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    print(f"\n## {title}\n")
    for row in [header, ["-" * width for width in widths], *rows]:
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |", flush=True)


def with_spread(values, form):
    """The median, and the range of the middle half."""
    median = form.format(statistics.median(values))
    if len(values) < 4:
        return median
    low, _, high = statistics.quantiles(values, n=4)
    return f"{median} ({form.format(low)} to {form.format(high)})"


def target_row(name, values, form, must, goal):
    """`values` may be the reason that there are none."""
    limits = [form.format(must), form.format(goal)]
    if isinstance(values, str):
        return [name, f"not measured: {values}", *limits, ""]
    median = statistics.median(values)
    meets = operator.le if goal < must or must == 0 else operator.ge
    verdict = "goal" if meets(median, goal) else "must" if meets(median, must) else "MISSED"
    return [name, with_spread(values, form), *limits, verdict]
