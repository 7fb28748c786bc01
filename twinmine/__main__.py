from twinmine.cli import main

main()
