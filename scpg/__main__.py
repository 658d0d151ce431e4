from scpg.cli import script

script()
