package install

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestLefthookCommandJoinsWhatIsThere(t *testing.T) {
	run := lefthookLine("pre-commit", "")
	for content, editable := range map[string]bool{
		"":                         true,
		"colors: false\n":          true,
		"pre-commit:\nrc: ~/.rc\n": true,
		"pre-commit: # mine\n    parallel: true\npre-push:\n    commands:\n        a: {run: b}\n": true,
		"pre-commit:\n\n  commands:\n  # first\n    lint:\n      run: make lint\n":                true,
		"pre-commit: {commands: {lint: {run: make}}}\n":                                           false,
		"pre-commit:\n  commands:\n    coco:\n      run: other\n":                                 false,
	} {
		edited := withLefthookCommand(content, "pre-commit", run)
		if got := lefthookCommand(edited, "pre-commit") == run; got != editable {
			t.Errorf("accepted: %t, want %t, for\n%s", got, editable, edited)
		}
		if rest := withoutBlocks(edited); rest != content {
			t.Errorf("without coco's block:\n%s\nwant\n%s", rest, content)
		}
	}
}

// On Windows lefthook runs `sh -c "LINE"`, with nothing escaped.
func TestLefthookLineNeedsNoDoubleQuotes(t *testing.T) {
	ws := scratchRepository(t)
	binary := filepath.Join(t.TempDir(), "my * tools", "coco")
	writeScript(t, binary, "#!/bin/sh\necho \"said  *\n$*\"\n")
	writeScript(t, filepath.Join(ws.CommonDir, binaryPointer), binary+"\n")
	line := lefthookLine("post-checkout", " a b 1")
	run := exec.Command("sh", "-c", line)
	run.Dir = ws.Root
	output, err := run.CombinedOutput()
	if want := "said  *\nhook git post-checkout a b 1\n"; err != nil || string(output) != want || strings.Contains(line, `"`) {
		t.Errorf("%s\nprinted %q (%v), want %q", line, output, err, want)
	}
}
