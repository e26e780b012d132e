"""How onnxruntime is set up."""

import os

import pytest

from paigow.models.registry.shipped import SHIPPED_MODELS
from paigow.vision.detect.networks import Network, execution_providers


@pytest.mark.parametrize(
    ("available", "chosen"),
    [(["Azure", "CPU"], ["CPU"]), (["Tensorrt", "CUDA", "CPU"], ["CUDA", "CPU"])],
)
def test_a_gpu_is_asked_for_first_and_a_remote_provider_never(monkeypatch, available, chosen):
    offered = [f"{name}ExecutionProvider" for name in available]
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: offered)

    assert execution_providers() == [f"{name}ExecutionProvider" for name in chosen]


def test_networks_take_no_more_threads_than_cores_and_do_not_spin(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {5}, raising=False)

    options = Network(SHIPPED_MODELS / "pips.onnx")._session.get_session_options()

    assert options.intra_op_num_threads == 1
    assert options.get_session_config_entry("session.intra_op.allow_spinning") == "0"
