from egoview.cli import main

main()
