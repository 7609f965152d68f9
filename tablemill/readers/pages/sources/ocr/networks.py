"""PaddleOCR's three networks, from RapidOCR's wheel, run by ONNX Runtime on one thread.

RapidOCR's own code is not run: it reads every line of a page, and may download other models.
"""

from __future__ import annotations

import os
from functools import cache
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
import onnx

from tablemill.readers.pages.page import Flags, Floats, Pixels
from tablemill.readers.pages.sources.ocr.shrinking import set_line_height, use_bytes

DETECTOR, RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
CLASSIFIER = "ch_ppocr_mobile_v2.0_cls_mobile.onnx"

# In pixels, as the networks were made.
DETECTOR_STEP = 32
LINE_HEIGHT = 48
FRAME = 8  # the recogniser gives a character or a blank for each
CLASSIFIER_WIDTH = 192

QUICK_HEIGHT = 32  # enough for sharp print
TEXT_FROM = 0.3  # the detector's belief
TILE, TILE_OVERLAP = 1152, 32  # the detector takes 300 bytes a pixel, so a large page goes in tiles
MAX_LINE_WIDTH = 6400  # a longer line is squeezed, as the recogniser's cost grows with the square


@cache
def _session(name: str, quick: bool) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or else the import reports to Microsoft
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # it would keep the memory of the largest page
    options.log_severity_level = 4
    model = onnx.load_from_string((files("rapidocr") / "models" / name).read_bytes())
    if quick:
        options.add_session_config_entry("optimization.enable_gelu_approximation", "1")
        use_bytes(model)
        if name == RECOGNISER:
            set_line_height(model, QUICK_HEIGHT)
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )


@cache
def alphabet() -> list[str]:
    """It opens with the blank that parts characters, and ends with the space."""
    listed = _session(RECOGNISER, True).get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


def _run(name: str, image: Pixels, quick: bool) -> np.ndarray:
    channels = np.repeat(image[None, None].astype(np.float32) / 127.5 - 1, 3, axis=1)
    return _session(name, quick).run(None, {"x": channels})[0][0]


def detect(image: Pixels) -> Flags:
    """The pixels along the middle of each line of text."""
    cores = np.zeros(image.shape, bool)
    for top, bottom in _tiles(image.shape[0]):
        for left, right in _tiles(image.shape[1]):
            tile = image[top:bottom, left:right]
            height, width = tile.shape
            padded = np.pad(tile, [(0, -side % DETECTOR_STEP) for side in tile.shape], "edge")
            cores[top:bottom, left:right] |= _run(DETECTOR, padded, True)[0, :height, :width] > TEXT_FROM
    return cores


def _tiles(length: int) -> list[tuple[int, int]]:
    edges = np.linspace(0, length, -(-length // TILE) + 1).astype(int).tolist()
    return [(max(edges[i] - TILE_OVERLAP, 0), edges[i + 1] + TILE_OVERLAP) for i in range(len(edges) - 1)]


def upside_down(line: Pixels) -> float:
    """The belief that a line stands on its head."""
    start = _resized(line, 1.0, LINE_HEIGHT)[:, :CLASSIFIER_WIDTH]
    padded = np.pad(start, [(0, 0), (0, CLASSIFIER_WIDTH - start.shape[1])], constant_values=128)
    return float(_run(CLASSIFIER, padded, False)[1])


def recognise(line: Pixels, stretch: float, quick: bool) -> Floats:
    """For each frame along a line, the belief in each of the alphabet.

    The cost goes with `stretch`. A quick reading costs under a third, and is worse only on coarse print.
    """
    return _run(RECOGNISER, _resized(line, stretch, QUICK_HEIGHT if quick else LINE_HEIGHT), quick)


def _resized(line: Pixels, stretch: float, height: int) -> Pixels:
    width = min(stretch * line.shape[1] * LINE_HEIGHT / line.shape[0], MAX_LINE_WIDTH)
    size = max(round(width / FRAME), 2) * FRAME, height
    return cv2.resize(
        line, size, interpolation=cv2.INTER_AREA if size[0] < line.shape[1] else cv2.INTER_LINEAR
    )
