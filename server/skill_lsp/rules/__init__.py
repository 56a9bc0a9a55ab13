"""The interfaces of rules and packs, their registry, and helpers that packs share."""
