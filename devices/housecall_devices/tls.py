"""Which certificates are trusted."""

import ssl
from pathlib import Path


def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    """Those that this authority signed, or else those that the system trusts. Raises `OSError`."""
    context = ssl.create_default_context(cafile=ca_file)
    if ca_file:  # from Python 3.13, the default refuses an authority made by the usual openssl recipes
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
