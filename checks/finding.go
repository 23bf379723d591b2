package checks

// Finding is a rule that is not met, and the way to meet it.
type Finding struct {
	Rule     string // such as "CTX-1"
	Severity string // "WARN"; a finding never blocks
	Summary  string // the rule's citation, in one sentence
	Detail   string // what was seen here
	Advice   string // the rule's question or recommendation
	Next     string // the command that cures it
	Path     string // a work-tree name
	Line     int    // 0 when it is about the whole file
}

// Message is the citation and what was seen.
func (f Finding) Message() string { return f.Summary + " " + f.Detail }

// Label is the rule and its severity, as a finding is cited.
func (f Finding) Label() string { return f.Rule + " (" + f.Severity + ")" }
