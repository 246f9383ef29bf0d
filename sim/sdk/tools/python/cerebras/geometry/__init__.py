"""Geometry for SdkLayout."""
