package report

import (
	"fmt"
	"slices"

	"coco/internal/session"
	"coco/internal/text"
)

// Fact is something that a reviewer would want to know. It passes no judgement.
type Fact struct {
	Label string `json:"label"`
	Text  string `json:"text"`
	Turn  int    `json:"turn,omitempty"` // 0 if it belongs to no one turn
}

// Facts puts into words what a list of files and checks would not show, the gravest first.
func (r Report) Facts() (facts []Fact) {
	const namedFiles = 6
	for _, deed := range r.Beyond {
		words := fmt.Sprintf("%s destroys %s, which coco cannot bring back.", deed.quoted(), deed.Destroys)
		facts = append(facts, Fact{"Beyond undo", words, deed.Turn})
	}
	if tests, checks := r.changedTests(); len(tests) > 0 {
		words := fmt.Sprintf("%s, between a red run and %s.", text.Paths(tests, namedFiles), describeRuns(checks))
		facts = append(facts, Fact{Label: "Tests changed", Text: words})
	}
	for _, ruled := range r.Ruled {
		words := fmt.Sprintf("%s changed after you said: “%s”", text.Paths(ruled.Files, namedFiles), ruled.Rule)
		facts = append(facts, Fact{Label: "Named by a rule", Text: words})
	}
	if count := len(r.HooksBypassed); count > 0 {
		last := r.HooksBypassed[count-1]
		words := last.quoted()
		if count > 1 {
			words += ", and " + text.Count(count-1, "earlier command")
		}
		facts = append(facts, Fact{"Hooks bypassed", words + ".", last.Turn})
	}
	return facts
}

func (d Deed) quoted() string {
	quoted := "`" + text.ClipWords(d.Command, 80) + "`"
	if d.Failed {
		quoted += " (it reported a failure)"
	}
	return quoted
}

// describeRuns names the runs that followed a change to the tests.
func describeRuns(checks []Check) string {
	switch {
	case slices.ContainsFunc(checks, func(check Check) bool { return check.Passed == nil }):
		return "one that " + string(session.Unproved)
	case len(checks) > 1:
		return "a green one"
	default:
		return "a green `" + checks[0].Name + "`"
	}
}

// changedTests lists the tests that changed on the way to green, the deleted ones first, and the checks that then passed.
func (r Report) changedTests() (tests []string, checks []Check) {
	var changed []string
	for _, check := range r.Checks {
		if len(check.TestsChanged) > 0 {
			changed, checks = append(changed, check.TestsChanged...), append(checks, check)
		}
	}
	slices.Sort(changed)
	var edited []string
	for _, test := range slices.Compact(changed) {
		if slices.Contains(r.Deleted, test) {
			tests = append(tests, test+" (deleted)")
		} else {
			edited = append(edited, test)
		}
	}
	return append(tests, edited...), checks
}
