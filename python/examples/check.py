"""Judges each argument by your own policy: `python check.py 'git status' 'cat .env'`."""

import sys

import shvet

gate = shvet.Gate(user_policy=".")
for command in sys.argv[1:]:
    print(gate.check(command))
