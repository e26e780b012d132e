"""The type of a JSON document that has no declared shape."""

from collections.abc import Mapping

# For a document that is only written out. One that is read by key gets a TypedDict.
JsonObject = Mapping[str, object]
