"""What a chart on a page holds."""

import base64
import json

import numpy as np


def _array(value):
    """Plotly sends arrays as bytes."""
    if "bdata" not in value:
        return value
    flat = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
    return flat.reshape([int(side) for side in value.get("shape", "-1").split(",")])


def figures(visit):
    charts = visit.app.get("plotly_chart")
    return [json.loads(chart.proto.spec, object_hook=_array) for chart in charts]


def tables(visit):
    """What is written in the cells of each chart that has cells."""
    traces = (figure["data"][0] for figure in figures(visit))
    return [
        np.array(trace["text"])
        for trace in traces
        if trace["type"] == "heatmap" and "text" in trace
    ]


def at_step(visit, step):
    visit.app.button_group(key="lesson step").set_value(step)
    return visit.settle()
