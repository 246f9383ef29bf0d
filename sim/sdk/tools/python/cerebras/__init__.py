"""Weft's own package under the names of the Cerebras SDK. It works only within `weft sdk`."""
