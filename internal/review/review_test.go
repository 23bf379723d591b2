package review

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"coco/internal/config"
	"coco/internal/engine"
	"coco/internal/session"
)

// replay plays turns of a Claude Code session, each of which runs the tests three times.
func replay(t *testing.T, from, to int) (*session.Record, *Transcript) {
	t.Helper()
	var rows strings.Builder
	row := func(kind, message string) {
		fmt.Fprintf(&rows, `{"type":%q,"sessionId":"s","cwd":"/shop","message":{"role":%[1]q,%s}}`+"\n", kind, message)
	}
	for turn := from; turn <= to; turn++ {
		row("user", fmt.Sprintf(`"content":%q`, promptOf(turn)))
		for call := range 3 {
			row("assistant", fmt.Sprintf(`"id":"m%d-%d","content":[{"type":"tool_use","id":"t%[1]d-%[2]d","name":"Bash","input":{"command":"npm test"}}]`, turn, call))
			row("user", fmt.Sprintf(`"content":[{"type":"tool_result","tool_use_id":"t%d-%d","content":"ok"}]`, turn, call))
		}
		row("assistant", fmt.Sprintf(`"id":"end%d","content":[{"type":"text","text":"Part %[1]d is done."}]`, turn))
	}
	transcript := new(Transcript)
	record, _, err := engine.Replay(strings.NewReader(rows.String()), []engine.Rule{engine.Observer(transcript.Observe)}, config.Defaults(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return record, transcript
}

func promptOf(turn int) string {
	return fmt.Sprintf("Rework part %d. %sThat is all.", turn, strings.Repeat("Keep every cent. ", 20))
}

func TestTranscriptFillsInWhatTheRecordHasLetGo(t *testing.T) {
	const last = 200
	_, transcript := replay(t, 1, last)
	for _, joined := range []int{1, 8} { // coco may have joined the session late
		record, _ := replay(t, joined, last)
		if record.Talk().Dropped == 0 || len(record.Runs()) == record.Calls {
			t.Fatal("the Record has let nothing go")
		}
		turns := Compose(record, transcript, nil)
		if len(turns) != last-joined+1 {
			t.Fatalf("joined at %d: %d turns", joined, len(turns))
		}
		for at, turn := range turns {
			got := fmt.Sprint(turn.Prompt, turn.Closing, len(turn.Entries), turn.Entries[0].Call, turn.Calls)
			if want := fmt.Sprint(promptOf(joined+at), fmt.Sprintf("Part %d is done.", joined+at), 3, 1, 3); got != want {
				t.Fatalf("joined at %d: turn %d is\n%s\nwant\n%s", joined, turn.Number, got, want)
			}
		}
	}
}

func TestHugeDiffIsCountedWholeAndShownInPart(t *testing.T) {
	var patch strings.Builder
	const files, lines = 400, 2000
	for file := range files {
		fmt.Fprintf(&patch, "diff --git a/f%d b/f%[1]d\n--- a/f%[1]d\n+++ b/f%[1]d\n@@ -0,0 +1,%d @@\n%s", file, lines, strings.Repeat("+a generated line\n", lines))
	}
	var step Step
	new(Diffs).Add(&step, patch.String())
	encoded, err := json.Marshal(step)
	if err != nil || len(encoded) > 2*maxStepBytes {
		t.Errorf("the step takes %d bytes: %v", len(encoded), err)
	}
	last := step.Files[len(step.Files)-1].Hunks[0]
	if step.Added != files*lines || len(step.Files)+step.MoreFiles != files || last.Number != len(step.Files) || last.MoreLines != lines {
		t.Errorf("%d lines in %d and %d more files, ending with %+v", step.Added, len(step.Files), step.MoreFiles, last)
	}
}
