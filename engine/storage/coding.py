"""Reviews and the coder, as records of format 2, and whether what was read is sound."""

import numpy as np

from ..coding.calibration import N_PER_CODE, N_SHARED, Calibration
from ..coding.coder import Coder
from ..coding.features import BUCKETS, Featurizer
from ..corpus.table import Table
from ..project.coding.coded import coded_state
from ..project.project import Project
from . import version2
from .checks import is_real, is_whole, require
from .convert import same_fields


def coder_record(coder: Coder) -> version2.Coder:
    return same_fields(version2.Coder, coder, **vars(coder.featurizer), **vars(coder.calibration))


def check_review(record: version2.Review, table: Table) -> None:
    require(is_whole(record.rows, len(record.codes), 0, len(table)), "reviews")
    require(set(record.text_columns) <= set(table.columns), "reviews")


def stored_coder(project: Project, record: version2.Coder) -> dict[str, Coder]:
    """Return what was learned from the steps of the question in view, by their state."""
    result = project.first_guess
    assert project.is_coding and result.run.space
    c, d = len(project.coding.codes), result.run.space.vectors.shape[1]
    a, g, size = len(record.anchors), len(record.grams), N_SHARED + c * N_PER_CODE
    shapes = (
        (record.anchors, a, d),
        (record.centre, a),
        (record.idf, g),
        (record.prototypes, c, d),
        (record.weights, a + g, c),
        (record.coefficients, size),
        (record.covariance, size, size),
        (np.array([record.scale, record.gain]), 2),
        (np.stack([record.nearness_mean, record.nearness_spread]), 2, c),
        (np.stack([record.rates, record.thresholds]), 2, c),
    )
    require(a and all(is_real(*shape) for shape in shapes), "learned arrays")
    positive = np.r_[record.idf, record.nearness_spread, record.rates, 1 - record.rates]
    require(is_whole(record.grams, g, 0, BUCKETS) and (positive > 0).all(), "learned arrays")
    featurizer, calibration = same_fields(Featurizer, record), same_fields(Calibration, record)
    coder = same_fields(Coder, record, featurizer=featurizer, calibration=calibration)
    return {coded_state(result, project.coding): coder}
