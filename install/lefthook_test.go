package install

import "testing"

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
