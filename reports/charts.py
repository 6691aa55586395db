"""Charts of a campaign's progress, as inline SVG."""

import io

from markupsafe import Markup

from .finding import Json

GREY = "#7b8494"
# A campaign's timeline has no limit, but a chart has only so many pixels.
MOST_POINTS = 400


def over_time(timeline: list[Json], field: str, colour: str) -> Markup:
    """Empty unless the timeline has two points with the field."""
    points = [(row["seconds"], row[field]) for row in timeline if {"seconds", field} <= set(row)]
    if len(points) < 2:
        return Markup()
    points = points[: -1 : len(points) // MOST_POINTS + 1] + points[-1:]
    # Imported late, because it takes a second and a folder from `triage` has no timeline.
    import matplotlib  # type: ignore
    from matplotlib import figure, ticker

    unit, length = ("minutes", 60) if points[-1][0] > 600 else ("seconds", 1)
    times, values = [seconds / length for seconds, _ in points], [value for _, value in points]
    style = {"svg.fonttype": "none", "svg.hashsalt": field, "font.size": 9}
    with matplotlib.rc_context(style):
        picture = figure.Figure(figsize=(5.6, 1.9))
        picture.subplots_adjust(left=0.1, right=0.98, top=0.96, bottom=0.23)
        axes = picture.add_subplot()
        axes.step(times, values, where="post", color=colour, linewidth=1.8)
        axes.fill_between(times, values, step="post", color=colour, alpha=0.12, linewidth=0)
        axes.set_xlabel(unit, color=GREY)
        axes.set_xlim(0, max(times) or 1)
        axes.set_ylim(0, max(values) * 1.08 or 1)
        axes.yaxis.set_major_locator(ticker.MaxNLocator(4, integer=True))
        axes.tick_params(colors=GREY, length=0)
        axes.grid(axis="y", color=GREY, alpha=0.2)
        axes.set_frame_on(False)
        output = io.StringIO()
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        picture.savefig(output, format="svg", transparent=True, metadata=no_metadata)
    # Only numbers and our own labels went into it.
    return Markup(output.getvalue()[output.getvalue().index("<svg") :])
