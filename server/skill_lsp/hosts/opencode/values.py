"""What OpenCode accepts in an agent's frontmatter. Source: its documentation of version 1."""

AGENT_MODES = ("subagent", "primary", "all")
COLOUR = r"#[0-9A-Fa-f]{6}|primary|secondary|accent|success|warning|error|info"
