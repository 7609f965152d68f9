"""Changes that make a network cheaper to run. They take a tenth of a second, as it is loaded."""

from __future__ import annotations

import numpy as np
import onnx
from onnx import helper, numpy_helper

SMALLEST_WORTH_IT = 4000  # weights; a smaller layer gains less than its conversions cost
LARGEST_WEIGHT = 63  # with more, sums of products overflow on x86 processors without VNNI
ROWS_POOLED = 16  # pixels of a line's height that become one row of the recogniser's last layer


def set_line_height(model: onnx.ModelProto, height: int) -> None:
    """Only the recogniser's pooling depends on the height of its input."""
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_value = height
    del model.graph.value_info[:]
    (pool,) = (node for node in model.graph.node if node.op_type == "AveragePool")
    for attribute in pool.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = height // ROWS_POOLED


def use_bytes(model: onnx.ModelProto) -> None:
    """Make each large matrix product, and each convolution of one pixel, a product of 8-bit integers.

    ONNX Runtime's own quantiser needs sample images, or else keeps convolutions, which have no fast kernel.
    """
    graph, nodes = model.graph, []
    weights = {each.name: each for each in graph.initializer}
    for node in graph.node:
        if node.op_type in ("Conv", "MatMul") and len(node.input) == 2 and node.input[1] in weights:
            matrix = numpy_helper.to_array(weights[node.input[1]])
            if matrix.size >= SMALLEST_WORTH_IT and matrix.shape[2:] in ((), (1, 1)):
                nodes += _in_bytes(graph, node, matrix)
                continue
        nodes.append(node)
    del graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _in_bytes(graph: onnx.GraphProto, node: onnx.NodeProto, matrix: np.ndarray) -> list[onnx.NodeProto]:
    rounded, scale, before, after = (f"{node.name}/{name}" for name in ("bytes", "scale", "in", "out"))
    is_convolution = matrix.ndim == 4
    matrix = matrix[:, :, 0, 0].T if is_convolution else matrix
    steps = np.maximum(abs(matrix).max(axis=0), 1e-8) / LARGEST_WEIGHT
    graph.initializer.append(numpy_helper.from_array((matrix / steps).round().astype(np.int8), rounded))
    graph.initializer.append(numpy_helper.from_array(steps.astype(np.float32), scale))

    def product(source: str, target: str) -> onnx.NodeProto:
        return helper.make_node(
            "DynamicQuantizeMatMul", [source, rounded, scale], [target], domain="com.microsoft"
        )

    if not is_convolution:
        return [product(node.input[0], node.output[0])]
    return [  # with the channels last; the runtime cancels most of these turns against each other
        helper.make_node("Transpose", [node.input[0]], [before], perm=[0, 2, 3, 1]),
        product(before, after),
        helper.make_node("Transpose", [after], [node.output[0]], perm=[0, 3, 1, 2]),
    ]
