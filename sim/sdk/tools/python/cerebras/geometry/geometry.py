"""The geometry of SdkLayout, which is not supported."""

from .._weft.unsupported import of_layout

IntRectangle = of_layout("IntRectangle")
IntVector = of_layout("IntVector")
