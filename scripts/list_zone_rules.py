"""Print the name and today's rule of each time zone, which the Windows program carries."""

from importlib.resources import files

DATABASE = files("tzdata")

for name in sorted((DATABASE / "zones").read_text().split()):
    # The rule is the last line of the zone's file.
    rule = (DATABASE / "zoneinfo" / name).read_bytes().split(b"\n")[-2]
    print(name, rule.decode())
