import sys
from pathlib import Path

if __name__ == "__main__":
    # `python -m` searches the current folder first, where a random.py would stand in for Python's.
    if sys.path[0] == str(Path.cwd()) != str(Path(__file__).parents[1]):
        del sys.path[0]
    from balance.cli.main import main

    main()
