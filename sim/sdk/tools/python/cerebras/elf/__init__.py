"""The runtime of the SDK's first releases."""
