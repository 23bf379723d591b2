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
		message := writeMessage(written)
		read := readMessage(git.Ref{Commit: strings.Repeat("a", 40), Message: message})
		skipped := readDetails(writeDetails(&state{skipped: []Skipped{{Path: "x" + path, Reason: "r"}}}) + path).skipped
		if read.Kind != written.Kind || read.Session != session || read.sequence != 7 || len(skipped) == 0 || skipped[0].Path != "x"+path {
			t.Errorf("%q reads as %+v, %+v", message, read, skipped)
		}
	})
}
