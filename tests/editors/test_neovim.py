from support.neovim import run_in_neovim
from support.workspaces import write_files


def test_a_broken_import_is_seen_explained_fixed_and_followed(tmp_path):
    files = {
        ".git/HEAD": "",
        "CLAUDE.md": "# Orchard\n\nDates é😀 follow @docs/gide.md#dates always.\n",
        "docs/guide.md": "# Guide\n\n## Dates\n\nYear first.\n",
    }
    run_in_neovim(
        write_files(tmp_path, files),
        """
        open('CLAUDE.md')
        wait_for('the error', function() return diagnostic('REF-01') end)
        local found = diagnostic('REF-01')
        assert(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] == '@docs/gide.md#dates')

        go_to('gide')
        vim.lsp.buf.hover()
        wait_for('the hover', function() return vim.b.lsp_floating_preview end)
        assert(buffer_text(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)):find('REF-01 broken-import', 1, true))

        apply_action('Change to docs/guide.md')
        wait_for('the error to clear', function() return not diagnostic('REF-01') end)
        assert(buffer_text():find('follow @docs/guide.md#dates always', 1, true))

        go_to('guide')
        vim.lsp.buf.definition()
        wait_for('the jump', function() return vim.fn.expand('%:t') == 'guide.md' end)
        assert(vim.api.nvim_get_current_line() == '## Dates')
        """,
    )


def test_a_file_made_outside_the_editor_is_noticed_without_a_watcher(tmp_path):
    run_in_neovim(
        write_files(tmp_path, {".git/HEAD": "", "CLAUDE.md": "# Orchard\n\n@docs/guide.md\n"}),
        """
        open('CLAUDE.md')
        wait_for('the error', function() return diagnostic('REF-01') end)
        vim.fn.mkdir('docs')
        vim.fn.writefile({ '# Guide' }, 'docs/guide.md')
        wait_for('the error to clear', function() return not diagnostic('REF-01') end)
        """,
    )


def test_fixes_that_create_a_file_and_remove_a_byte_order_mark(tmp_path):
    write_files(tmp_path, {".git/HEAD": "", "CLAUDE.md": "\ufeff# Orchard\r\n\r\n@docs/guide.md\r\n"})
    run_in_neovim(
        tmp_path,
        """
        open('CLAUDE.md')
        wait_for('the mark', function() return diagnostic('U-02') and diagnostic('REF-01') end)
        go_to('guide')
        apply_action('Create docs/guide.md')
        wait_for('the new file', function() return not diagnostic('REF-01') end)
        go_to('Orchard')
        apply_action('Remove the byte order mark')
        wait_for('the mark to go', function() return not vim.bo.bomb and not diagnostic('U-02') end)
        vim.cmd('write | wall')
        """,
    )
    assert (tmp_path / "CLAUDE.md").read_bytes() == b"# Orchard\r\n\r\n@docs/guide.md\r\n"
    assert (tmp_path / "docs/guide.md").read_text().startswith("# Guide\n")


def test_fixes_that_move_a_file_and_make_a_folder(tmp_path):
    skill = "---\nname: notes\ndescription: Drafts release notes.\n---\n\n# Notes\n\nSee [the guide](../../guide.md).\n"
    write_files(tmp_path, {".git/HEAD": "", ".claude/skills/notes.md": skill, "guide.md": "# Guide\n"})
    write_files(tmp_path, {".skills-bto.json": "{}"})
    run_in_neovim(
        tmp_path,
        """
        open('.claude/skills/notes.md')
        wait_for('the warning', function() return diagnostic('LD-01') end)
        go_to('# Notes')
        apply_action('Move')
        wait_for('the move', function() return vim.fn.expand('%:t') == 'SKILL.md' and diagnostic('SK-05') end)
        vim.cmd('wall')
        go_to('# Notes')
        apply_action('Create modules')
        wait_for('the folder', function() return not diagnostic('SK-05') end)
        """,
    )
    assert (tmp_path / ".claude/skills/notes/SKILL.md").read_text() == skill.replace("../../", "../../../")
    assert (tmp_path / ".claude/skills/notes/modules").is_dir()
    assert not (tmp_path / ".claude/skills/notes.md").exists()


def test_a_new_skill_opens_and_is_checked(tmp_path):
    write_files(tmp_path, {".git/HEAD": "", "CLAUDE.md": "# Orchard\n"})
    run_in_neovim(
        tmp_path,
        """
        open('CLAUDE.md')
        vim.cmd('SkillLspNew skill prune')
        wait_for('the file', function() return vim.fn.expand('%:t') == 'SKILL.md' and diagnostic('DS-01') end)
        assert(vim.fn.line('.') == 3, 'The cursor is not on the description')
        """,
    )
    assert "name: prune" in (tmp_path / ".claude/skills/prune/SKILL.md").read_text()
