package recovery

import (
	"strings"
	"testing"

	"coco/internal/git"
)

// No name or note can forge or break a line of the manifest.
func FuzzManifest(f *testing.F) {
	f.Add("a\nCoco-Kind: \"automatic\"\n", "caf\xe9 \"x\"\nCoco-Skipped:")
	f.Fuzz(func(t *testing.T, session, path string) {
		written := &Snapshot{Kind: checkpointKind, Session: session, sequence: 7}
		message := writeManifest(written, &picture{skipped: []Skipped{{Path: "x" + path, Reason: "r"}}})
		read := describeSnapshot(git.Ref{Commit: strings.Repeat("a", 40), Message: message})
		var paths []string
		eachFact(message+path, func(key string, values [4]string) {
			if key == "Skipped" {
				paths = append(paths, values[0])
			}
		})
		if read.Kind != written.Kind || read.Session != session || read.sequence != 7 || len(paths) == 0 || paths[0] != "x"+path {
			t.Errorf("%q reads as %+v, %q", message, read, paths)
		}
	})
}
