"""The commands in the manual that test_examples.py does not run: how each begins, and why."""

NOT_RUN = {
    r"scripts/(demo|test)\b": "builds the project and may install packages; CI runs it",
    r"tests/bench/": "takes minutes on a quiet machine; the suite bench runs a short form",
    r"tests/clients/run-large": "installs 3 GB",
    r"tests/random/run\.py(?! --seed)": "takes minutes, or needs a program that fails",
    r"tests/cross/": "downloads and builds for another processor; CI runs it",
    r"tests/install/run-roots": "needs root, and makes several Debian systems",
    r"sudo (apt|dpkg) ": "changes the system; tests/install/run-roots installs these in a root",
    r"cmake (-B|--build) |cd build$|cpack ": "builds or packages; tests/install runs it",
    r"vklap verify(?!.*--only)": "takes over a minute; the suite verify runs it",
    r"vklap mark\b": "needs a program that is running; tests/marks runs it",
    r"flatpak ": "needs Flatpak and Steam",
}
