"""The names of Gemini CLI's own tools. Source: that of `hosts/config/gemini.py`."""

TOOLS = frozenset({
    "glob", "grep_search", "search_file_content", "list_directory", "read_file", "read_many_files", "write_file",
    "replace", "run_shell_command", "google_web_search", "web_fetch", "write_todos", "save_memory", "ask_user",
    "activate_skill", "invoke_agent", "enter_plan_mode", "exit_plan_mode",
})  # fmt: skip
