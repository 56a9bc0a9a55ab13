"""Markdown: its blocks, frontmatter, inline parts and references."""
