package session

// Verdict says no more of a run of a check than was seen of it.
type Verdict string

// The verdicts, in the words that screens use.
const (
	Passed   Verdict = "passed"
	Failed   Verdict = "failed"
	Unproved Verdict = "showed no failure"
)

func verdictOf(failed, unproved bool) Verdict {
	switch {
	case failed:
		return Failed
	case unproved:
		return Unproved
	default:
		return Passed
	}
}

// IsPass is the verdict as JSON has it: nil if the run proved nothing.
func (v Verdict) IsPass() *bool {
	if v == Unproved {
		return nil
	}
	return new(v == Passed)
}
