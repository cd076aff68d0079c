"""From text to the loudspeaker."""
