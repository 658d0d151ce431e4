from scpg.cli import main

main()
