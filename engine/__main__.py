"""`python -m textstrata.engine`, or `python -m engine` in a checkout."""

from .cli.main import main

main()
