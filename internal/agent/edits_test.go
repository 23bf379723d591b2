package agent_test

import (
	"reflect"
	"testing"

	"coco/internal/agent"
)

func TestEditsAreReadInEachClientsSpelling(t *testing.T) {
	type edits = []agent.FileEdit
	type pairs = []agent.Replacement
	replaced := edits{{Path: "/p/a", Replacements: pairs{{Old: "x", New: "y"}}}}
	const patch = `*** Begin Patch\n*** Add File: n\n+1\n*** Update File: a\n*** Move to: b\n@@ f\n k\n-x\n+y\n@@\n+z\n*** Delete File: d\n*** End Patch`
	patched := edits{
		{Path: "/p/n", Created: true, Whole: true, Replacements: pairs{{New: "1"}}},
		{Path: "/p/a", MovedTo: "/p/b", Replacements: pairs{{Old: "k\nx\n", New: "k\ny\n"}, {New: "z"}}},
		{Path: "/p/d", Deleted: true},
	}
	for _, c := range []struct {
		input, output string
		want          edits
	}{
		{`{"old_string":"x","new_string":"y"}`, "", replaced},
		{`{"old_str":"x","new_str":"y"}`, "", replaced},
		{`{"oldString":"x","newString":"y"}`, "", replaced},
		{`{"edits":[{"oldText":"x","newText":"y"}]}`, "", replaced},
		{`{"/p/a":{"type":"update","unified_diff":"@@ -1 +1 @@\n-x\n+y\n"}}`, "", edits{{Path: "/p/a", Replacements: pairs{{Old: "x\n", New: "y\n"}}}}},
		{`{"content":"y"}`, "File created successfully at: /p/a", edits{{Path: "/p/a", Created: true, Whole: true, Replacements: pairs{{New: "y"}}}}},
		{`{"content":"*** Begin Patch"}`, "The file has been updated", edits{{Path: "/p/a", Whole: true, Replacements: pairs{{New: "*** Begin Patch"}}}}},
		{`{"command":"` + patch + `"}`, "", patched},
		{`"` + patch + `"`, "", patched},
		{`{"cell":3}`, "", edits{{Path: "/p/a"}}},
	} {
		call := agent.Call{Kind: agent.Edit, Paths: []string{"/p/a"}, Input: c.input, Output: c.output}
		got := call.FileEdits("/p")
		for i, edit := range got {
			got[i].Path, got[i].MovedTo = slashed(edit.Path), slashed(edit.MovedTo)
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s gave\n%+v, want\n%+v", c.input, got, c.want)
		}
	}
}
