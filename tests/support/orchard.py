"""Small workspaces for the tests of doubts and exemptions."""

import json

from support.renames import prompt
from support.workspaces import Sandbox

PLUGIN = {".claude-plugin/plugin.json": '{"name": "orchard"}'}
ASH, PAGE = "skills/ash/SKILL.md", "skills/ash/references/page.md"
SHARED = {f"shared/{name}.md": "" for name in "abc"}
COMMAND = "".join(f"Count the crates in barn {number}.\n" for number in range(12))
MARKET = {
    ".claude-plugin/marketplace.json": '{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "ash", "source": "./p/ash"}]}',
    "p/ash/.claude-plugin/plugin.json": '{"name": "ash"}',
    "p/elm/.claude-plugin/plugin.json": '{"name": "elm"}',
}
PRELOADS = {".claude/agents/a.md": "---\nname: a\ndescription: Counts.\nskills: [oak]\n---\nGo.\n"}
NESTED = "# Page\n\n```markdown\nRun:\n```sh\nmake\n```\n```\n"
AGENTS = {f"p/agents/{name}.md": prompt(name) for name in ("sorter", "packer")}
INSTALLED = ".claude/skills/ash/SKILL.md"
CODE = {"src/a.py": "", "src/b.py": ""}
PERMISSIVE = "---\nname: a\ndescription: Counts.\npermissionMode: plan\n---\nGo.\n"
HOOK = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh bin/a.sh"}]}]}}'
LAYERED = {"context/a.md": "# A\n", "prompts/a.md": "# A\n"}
ELM = "skills/elm/SKILL.md"
KIT = {"install.sh": "", "skills/oak/SKILL.md": "---\nname: oak\ndescription: Counts.\n---\nGo.\n"}
LAYOUT = "```\nsrc/\n├── a.py\n├── b.py\n└── barn.py\n```\n"
BARNS = {f"src/{name}.py": "" for name in "abcde"}
APPS = {f"apps/{app}/{name}": "" for app in ("ash", "elm") for name in ("package.json", "a.ts", "b.ts")}
BOILERPLATE = "<laravel-boost-guidelines>\n\n{}\n\n</laravel-boost-guidelines>\n\n"
SCRIPTS = {"package.json": '{"scripts": {"build": "tsc"}}'}


def listing(field, path):
    return {".claude-plugin/plugin.json": json.dumps({"name": "orchard", field: [f"./{path}"]})}


def reader(body):
    return {".claude/agents/a.md": f"---\nname: a\ndescription: Counts.\ntools: Read\n---\n{body}\n"}


def market(*versions):
    entries = [{"name": f"p{at}", "source": f"./p{at}", "version": each} for at, each in enumerate(versions)]
    listing = json.dumps({"name": "m", "owner": {"name": "o"}, "plugins": entries})
    manifests = {
        f"p{at}/.claude-plugin/plugin.json": f'{{"name": "p{at}", "version": "2.0.0"}}' for at in range(4)
    }
    return {".claude-plugin/marketplace.json": listing} | manifests


def skill(body="Do it.", path=ASH, fields=""):
    name = path.split("/")[-2]
    return {path: f"---\nname: {name}\ndescription: Counts crates of {name}.\n{fields}---\n\n{body}\n"}


def page(text, path=PAGE):
    return skill() | {path: text, "skills/ash/scripts/sort.py": ""}


def tree(names):
    return "```\nsrc/\n" + "".join(f"├── {name}.py\n" for name in names.split()) + "```\n"


def links(names):
    return " ".join(f"[{name}](../shared/{name}.md)" for name in names)


def severities(rule, files):
    return {each.severity for each in Sandbox(files).findings() if each.rule == rule and not each.vendored}


def hooks(**scripts):
    events = {
        event: [{"hooks": [{"type": "command", "command": f"sh .claude/bin/{name}"}]}]
        for event, name in scripts.items()
    }
    return {".claude/settings.json": json.dumps({"hooks": events})}


def twins(description):
    return dict.fromkeys((ASH, ELM), f'---\ndescription: "{description}"\n---\nGo.\n')


def manual(lines):
    pages = " ".join(f"[{name}](./{name}.md)" for name in ("loam", "graft", "mulch", "prune"))
    return {".claude/rules/a.md": pages + "\n\nPin." * lines}


NAMED = PLUGIN | skill()


def naming(sentence):
    return CODE | {"CLAUDE.md": f"See `src/a.py` and `src/b.py`.\n\n{sentence}\n"}


AN_APP = {"agents/bot.py": "", "setup.sh": ""}
GUIDE_TO_SKILLS = "Keep SKILL.md short.\n\n" * 4 + "## Pages\n\n"


def in_a_projects_skill(command):
    return CODE | skill(f"See `src/a.py` and `src/b.py`.\n\nRun {command}.", INSTALLED)
