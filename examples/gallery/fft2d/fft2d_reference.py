"""Writes the data of fft2d.toml beside this file."""

from pathlib import Path

import numpy as np

N = 32

re, im = np.random.default_rng(8).integers(-9, 10, (2, N, N))
spectrum = np.fft.fft2(re + 1j * im)

files = {"image_re": re, "image_im": im, "spectrum_re": spectrum.real, "spectrum_im": spectrum.imag}
for name, array in files.items():
    np.save(Path(__file__).with_name(f"{name}.npy"), array.astype(np.float32))
