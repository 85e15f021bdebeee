"""Opens the window."""

from fitbench.gui.entry import main

if __name__ == "__main__":
    main()
