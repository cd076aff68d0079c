"""Ways to clean the sound, for `benchmarks.hearing --clean`. Each takes channels by samples, and gives one channel."""

import numpy as np

from housecall.sound.samples import RATE

OF_AN_ARRAY = ("mean", "best-channel")  # these need --room simulated


def suppress_noise(channels):
    from pywebrtc_audio import AudioProcessor

    return AudioProcessor(sample_rate=RATE, noise_suppression=True).process(channels[0].astype(np.float32))


def dereverberate(channels, taps=12, delay=2, rounds=2):
    """Weighted prediction error: each band's late echo is predicted from its past, and subtracted."""
    from scipy.signal import istft, stft

    window = {"nperseg": 512, "noverlap": 384}
    cleaned = heard = stft(channels[0], **window)[2]
    past = np.stack([np.pad(heard, ((0, 0), (delay + tap, 0)))[:, : heard.shape[1]] for tap in range(taps)], axis=1)
    for _ in range(rounds):
        power = np.abs(cleaned) ** 2
        weighted = past / np.maximum(power, 1e-4 * power.mean())[:, None]
        covariance = weighted @ past.conj().swapaxes(1, 2) + 1e-3 * np.eye(taps)
        filters = np.linalg.solve(covariance, weighted @ heard.conj()[:, :, None])
        cleaned = heard - (filters.conj().swapaxes(1, 2) @ past)[:, 0]
    return istft(cleaned, **window)[1][: channels.shape[1]]


def best_channel(channels):
    """The one whose loud moments stand furthest above its quiet ones."""
    powers = np.square(channels[:, : channels.shape[1] // 512 * 512]).reshape(len(channels), -1, 512).mean(axis=2)
    loud, quiet = np.percentile(powers, [90, 20], axis=1)
    return channels[np.argmax(loud / (quiet + 1e-12))]


CLEANERS = {
    "noise": suppress_noise,
    "echo": dereverberate,
    "mean": lambda channels: channels.mean(axis=0),  # as the daemon does
    "best-channel": best_channel,
}
