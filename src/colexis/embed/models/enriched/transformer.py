"""A BERT sentence encoder, quantized to 8 bits from a safetensors file and run by ONNX Runtime."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colexis.embed.space import FloatArray

#: 7-bit weights: on x86 without VNNI, products of 8-bit weights overflow a 16-bit accumulator.
_MAX_WEIGHT = 63
_STATES = "float[batch, length, width]"


def read_tensors(path: Path) -> dict[str, FloatArray]:
    """Return the float32 tensors of the safetensors file `path`, memory-mapped."""
    content = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int(content[:8].view("<u8")[0])
    data = content[start:]
    return {
        name: data[slice(*tensor["data_offsets"])].view("<f4").reshape(tensor["shape"])
        for name, tensor in json.loads(content[8:start].tobytes()).items()
        if tensor.get("dtype") == "F32"
    }


def _create_session(model: bytes) -> Any:
    """Return an ONNX Runtime session for `model`."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Spinning idle threads would take CPU time from other processes.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options)


class Transformer:
    """BERT's layers, for unpadded batches of equal-length texts."""

    def __init__(self, weights: dict[str, FloatArray], heads: int) -> None:
        self._weights = weights
        self._session = _create_session(_GraphBuilder(weights, heads).build_model())

    def __call__(self, tokens: NDArray[np.int64]) -> FloatArray:
        """Return the last layer's state for the first token of each text."""
        # The embedding table, 80% of the file, stays memory-mapped.
        embeddings = (
            self._weights["embeddings.word_embeddings.weight"][tokens]
            + self._weights["embeddings.position_embeddings.weight"][: tokens.shape[1]]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        return self._session.run(None, {"embeddings": embeddings})[0][:, 0]


class _GraphBuilder:
    """Writes the layers in ONNX's text syntax. Each `_add_*` method returns its output's name."""

    def __init__(self, weights: dict[str, FloatArray], heads: int) -> None:
        self._weights = weights
        self._head_count = heads
        self._statements: list[str] = []
        self._constants: dict[str, np.ndarray] = {}

    def build_model(self) -> bytes:
        from onnx import numpy_helper, parser

        layer_count = sum(name.endswith("query.weight") for name in self._weights)
        states = self._add_layer_norm("embeddings", "embeddings")
        for index in range(layer_count):
            layer, queries = f"encoder.layer.{index}", states
            if index == layer_count - 1:
                queries = self._add_node("Gather<axis=1>", states, np.array([0]))
            attended = self._add_attention(queries, states, f"{layer}.attention.self")
            states = self._add_residual(queries, attended, f"{layer}.attention.output")
            inner = self._add_linear(self._add_quantization(states), f"{layer}.intermediate.dense")
            inner = self._add_node("com.microsoft.FastGelu", inner)
            states = self._add_residual(states, inner, f"{layer}.output")
        model = parser.parse_model(
            f"""<ir_version: 10, opset_import: ["": 21, "com.microsoft": 1]>
            bert ({_STATES} embeddings) => (float[batch, 1, width] {states})
            {{ {" ".join(self._statements)} }}"""
        )
        for name, array in self._constants.items():
            model.graph.initializer.append(numpy_helper.from_array(array, name))
        return model.SerializeToString()

    def _add_node(self, operator: str, *inputs: str | np.ndarray | np.generic) -> str:
        output = f"v{len(self._statements)}"
        names = [x if isinstance(x, str) else f"{output}_{i}" for i, x in enumerate(inputs)]
        for name, value in zip(names, inputs, strict=True):
            if not isinstance(value, str):
                self._constants[name] = np.asarray(value)
        self._statements.append(f"{output} = {operator}({', '.join(names)})")
        return output

    def _add_quantization(self, states: str) -> tuple[str, str]:
        """Return `states` as 8-bit integers, and their scale.

        Each token has its own scale, so that a text's vector does not depend on its batch.
        """
        scale = self._add_node("ReduceMax", self._add_node("Abs", states), np.array([-1]))
        scaled = self._add_node("Div", states, scale)
        return self._add_node("QuantizeLinear", scaled, np.float32(1 / 127), np.uint8(128)), scale

    def _add_linear(self, quantized: tuple[str, str], name: str) -> str:
        weights = self._weights[f"{name}.weight"]
        scales = np.abs(weights).max(axis=1) / _MAX_WEIGHT
        integers = np.rint(weights / scales[:, None]).astype(np.int8).T
        product = self._add_node(
            "com.microsoft.MatMulIntegerToFloat",
            *(quantized[0], integers, np.float32(1 / 127), scales, np.uint8(128)),
        )
        rescaled = self._add_node("Mul", product, quantized[1])
        return self._add_node("Add", rescaled, self._weights[f"{name}.bias"])

    def _add_attention(self, queries: str, states: str, name: str) -> str:
        quantized = self._add_quantization(states)
        quantized_queries = quantized if queries == states else self._add_quantization(queries)
        return self._add_node(
            f"com.microsoft.MultiHeadAttention<num_heads={self._head_count}>",
            self._add_linear(quantized_queries, f"{name}.query"),
            *(self._add_linear(quantized, f"{name}.{role}") for role in ("key", "value")),
        )

    def _add_residual(self, states: str, update: str, name: str) -> str:
        projected = self._add_linear(self._add_quantization(update), f"{name}.dense")
        return self._add_layer_norm(self._add_node("Add", states, projected), name)

    def _add_layer_norm(self, states: str, name: str) -> str:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self._add_node("LayerNormalization<epsilon=1e-12>", states, scale, shift)
