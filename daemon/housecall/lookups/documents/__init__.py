"""Look-up in a folder of text, Markdown and PDF files."""
