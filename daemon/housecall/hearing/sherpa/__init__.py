"""Parakeet, SenseVoice, Zipformer and Moonshine, through sherpa-onnx."""
