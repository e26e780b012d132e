"""Making an exported network trainable again, so that no pickled checkpoint need be shipped.

Exporting folds each batch norm into its convolution. Here they are parted again, with the norms'
statistics measured afresh, so the network answers exactly as its file does.
"""

import paigow.models.train.ultralytics_offline  # noqa: F401

# isort: split
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from ultralytics.nn.modules import Conv

from paigow.common.errors import InputError

_WEIGHT_RMS = 0.06  # about where training leaves a filter, which sets how fast it learns
_LAYERS = (nn.Conv2d, nn.Linear, nn.BatchNorm1d)
_OPERATORS = ("Conv", "MatMul", "Gemm", "BatchNormalization")


@torch.no_grad()
def load_for_training(network: nn.Module, path: Path, images: Tensor) -> None:
    """`images` are typical input."""
    network.eval()
    norms: dict[nn.Module, Any] = {m.conv: m.bn for m in network.modules() if isinstance(m, Conv)}
    try:
        for layer, values in zip(_in_running_order(network, images), _stored(path), strict=True):
            _fill(layer, values, norms.get(layer))
    except Exception as error:  # protobuf's and onnx's errors share no narrower base
        raise InputError(f"{path}: not a network that this version can train further") from error
    spreads: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def measure(layer: nn.Module, _: object, output: Tensor) -> None:
        spreads[layer] = torch.var_mean(output, (0, 2, 3))

    _run(network, images, list(norms), measure)
    for layer, (variance, mean) in spreads.items():
        weight, norm = layer.get_parameter("weight"), norms[layer]
        scale = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6) / _WEIGHT_RMS
        weight.div_(scale[:, None, None, None])
        norm.running_mean.copy_(mean / scale)
        norm.running_var.copy_(variance / scale**2)
        norm.weight.copy_((norm.running_var + norm.eps).sqrt() * scale)
        norm.bias += mean
    network.train()


def _stored(path: Path) -> list[list[Tensor]]:
    graph = onnx.load(path, format="protobuf", load_external_data=False).graph
    if any(each.external_data for each in graph.initializer):
        raise ValueError("its weights lie in other files")
    values = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    layers = []
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in values:
            values[node.output[0]] = values[node.input[0]]
        elif node.op_type in _OPERATORS:
            own = [values[name] for name in node.input[1:]]
            layers.append([own[0].T] if node.op_type == "MatMul" else own)
    return layers


def _fill(layer: Any, values: list[Tensor], norm: Any) -> None:
    places = [layer.weight, layer.bias if norm is None else norm.bias]
    if isinstance(layer, nn.BatchNorm1d):
        places += [layer.running_mean, layer.running_var]
    for place, value in zip([each for each in places if each is not None], values, strict=True):
        if place.shape != value.shape:
            raise ValueError("a layer has another shape")
        place.copy_(value)
    if norm is not None:
        norm.weight.fill_(1)
        norm.running_mean.zero_()
        norm.running_var.fill_(1 - norm.eps)


def _in_running_order(network: nn.Module, images: Tensor) -> list[nn.Module]:
    order: list[nn.Module] = []
    layers = [each for each in network.modules() if isinstance(each, _LAYERS)]
    _run(network, images[:1], layers, lambda layer, *_: order.append(layer))
    return order


def _run(network: nn.Module, images: Tensor, layers: Sequence[nn.Module], hook: Any) -> None:
    hooks = [layer.register_forward_hook(hook) for layer in layers]
    network(images)
    for each in hooks:
        each.remove()
