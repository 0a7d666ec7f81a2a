"""Temperature scaling: it changes how sure a label is, never which label wins."""

import numpy

TEMPERATURES = numpy.geomspace(0.25, 8, 101)
N_BINS = 10


def calibrated(log_scores: numpy.ndarray, temperature: float) -> numpy.ndarray:
    scaled = log_scores.astype("float64") / temperature
    scores = numpy.exp(scaled - scaled.max(axis=1, keepdims=True))
    return scores / scores.sum(axis=1, keepdims=True)


def fit_temperature(log_scores: numpy.ndarray, gold: numpy.ndarray) -> float:
    """The temperature that makes the `gold` label indices likeliest.

    One example's weight is spread over all labels: without it, a small set with
    no error would drive every score to certainty.
    """

    def log_likelihood(temperature: float) -> float:
        scaled = numpy.log(calibrated(log_scores, temperature).clip(min=1e-300))
        return scaled[numpy.arange(len(gold)), gold].sum() + scaled.mean()

    return float(max(TEMPERATURES, key=log_likelihood))


def calibration_error(confidence: numpy.ndarray, is_right: numpy.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten equal bins (ECE)."""
    bins = (confidence * N_BINS).astype("int64").clip(max=N_BINS - 1)
    return float(numpy.abs(numpy.bincount(bins, confidence - is_right)).sum() / len(bins))
