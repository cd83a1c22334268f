"""The option that moves a command's work to a Dask cluster."""

import click

scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on the Dask cluster at tcp://HOST:PORT, or with `local` on --jobs worker processes. "
    "Needs the extra `cluster`.",
)
