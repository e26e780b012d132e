"""The networks, their training samples, training and ONNX export."""
