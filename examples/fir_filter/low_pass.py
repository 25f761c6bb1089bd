"""How exact and how fast is a low-pass filter in 24-bit fixed point?"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import tandem

HERE = Path(__file__).parent
ONE = 2**23
TAPS, SAMPLES, RATE_HZ, CUTOFF_HZ = 63, 2000, 48_000, 4000

taps = np.sinc(2 * CUTOFF_HZ / RATE_HZ * (np.arange(TAPS) - TAPS // 2)) * np.hamming(TAPS)
taps /= taps.sum()
angle = 2 * np.pi * np.arange(SAMPLES) / RATE_HZ
signal = 0.5 * np.sin(1000 * angle) + 0.4 * np.sin(11_000 * angle)

with tempfile.TemporaryDirectory() as folder:
    config, firmware = HERE / "chip.json", Path(folder, "fir.elf")
    build = ["tandem", "build", str(config), str(HERE / "fir.c"), "-o", str(firmware)]
    subprocess.run([sys.executable, "-m", *build], check=True, stdout=subprocess.DEVNULL)
    chip = tandem.Platform(config, firmware=firmware)

result = chip.run(
    inputs={
        "taps": np.rint(taps * ONE).astype(int).tolist(),
        "tap_count": TAPS,
        "samples": np.rint(signal * ONE).astype(int).tolist(),
        "sample_count": SAMPLES,
    }
)
if result.exit_code != 0:
    sys.exit(f"the firmware failed: {result.stop}, exit code {result.exit_code}")

filtered = np.array(chip.variables["filtered"])[:SAMPLES] / ONE
error = np.abs(filtered - np.convolve(signal, taps)[:SAMPLES]).max()
print(f"largest error against floating point: {error:.1e}, or {error * ONE:.1f} of the last bit")
print(f"{result.regions['filtering'].cycles / SAMPLES:.1f} cycles a sample for {TAPS} taps")
