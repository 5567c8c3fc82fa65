"""Rewrite jars.tsv from pom.xml. This is for maintainers, and it alone needs Maven."""

import subprocess
import tempfile
from pathlib import Path

from dendrograph.cypher.server.jars import MANIFEST, sha256


def make_manifest() -> None:
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "jars.txt")
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename=true"]
        maven = ["mvn", "-B", "-q", "dependency:list", *options, f"-DoutputFile={listing}"]
        subprocess.run(maven, cwd=MANIFEST.parent, check=True)
        entries = [line.split()[0] for line in listing.read_text().splitlines() if ":jar:" in line]
    lines = []
    for entry in sorted(entries):
        group, artifact, _, *classifier, version, _, path = entry.split(":")
        jar = Path(path)
        fields = (group, artifact, version, "".join(classifier), jar.stat().st_size, sha256(jar))
        lines.append("\t".join(map(str, fields)) + "\n")
    MANIFEST.write_text("".join(lines))


if __name__ == "__main__":
    make_manifest()
