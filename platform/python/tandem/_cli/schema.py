"""tandem schema"""

import argparse
import json
import os
from urllib.parse import quote

from tandem._cli.command import Commands, Outcome, add_command
from tandem._simulation import PACKAGE, resolve


def declare(commands: Commands) -> None:
    parser = add_command(commands, "schema", "print the JSON Schema of configs", _schema)
    shipped = str(PACKAGE / "config.schema.json").replace("%", "%%")
    parser.epilog = f"The one without plug-ins is also at {shipped}"
    parser.add_argument(
        "config", metavar="CONFIG", nargs="?", help="add the types of this config's plug-ins"
    )


def _schema(options: argparse.Namespace) -> Outcome:
    from tandem._schema import config_schema

    plugins = []
    if options.config is not None:
        config, files_read = resolve(options.config, [], None, [])
        options.outputs.spare(files_read)
        plugins = [os.fsencode(path) for path in config.get("plugins", [])]
    schema = config_schema(plugins)

    def show() -> None:
        if options.json is None:
            print(json.dumps(schema, indent=2))
        else:
            # An editor reads it as a URL, relative to the config.
            folder, name = os.path.split(options.json)
            url = quote(os.fsencode(name))
            print(f'add to a config in {folder or "this folder"}: "$schema": "./{url}"')

    return Outcome(schema, show)
