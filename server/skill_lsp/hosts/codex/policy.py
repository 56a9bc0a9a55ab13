"""The file in a skill's folder that keeps Codex's model from starting the skill by itself."""

POLICY_FILE = "agents/openai.yaml"
IMPLICIT_USE = "allow_implicit_invocation"
MANUAL_POLICY = f"policy:\n  {IMPLICIT_USE}: false\n"
