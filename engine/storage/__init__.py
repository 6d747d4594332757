"""The stored formats, as explicit records that are apart from the engine's own classes."""
