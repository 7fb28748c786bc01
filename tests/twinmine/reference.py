"""Print the command reference, from the commands' own help."""

from typer.main import get_command

from twinmine.cli import build_app

HEAD = """# Commands

Generated from `--help` by `make docs`. Results go to standard output, and progress to standard
error. Any text file may be gzipped. Languages may be written as `fr`, `fra`, `fr-CA`, `zh_CN` or
`French`.
"""


def sections(command, name, parent=None):
    context = command.context_class(command, info_name=name, parent=parent, terminal_width=100)
    if parent:
        yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from sections(child, child_name, context)


def reference():
    return "\n".join([HEAD, *sections(get_command(build_app()), "twinmine")])


if __name__ == "__main__":
    print(reference(), end="")
