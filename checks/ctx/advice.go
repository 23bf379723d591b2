package ctx

import "coco/internal/notes"

// fitAdvice makes each next step one that works where a session file is another
// tool's, or damaged, as coco's commands refuse to write such a file.
func (r *Report) fitAdvice(root string) {
	session, handoff := notes.Unwritable(root)
	for i := range r.Outcomes {
		finding := &r.Outcomes[i].Finding
		switch {
		case finding.Next == "":
		case session && finding.Rule == briefRule: // only SESSION.md has a Current Context
			finding.Next = "git ls-files PATH... > " + notes.BriefFile
		case session && handoff:
			finding.Next = "mv -n " + notes.HandoffFile + " " + notes.HandoffFile + ".old && " + finding.Next + " --only HANDOFF.json"
		case session:
			finding.Next += " --only HANDOFF.json"
		case handoff:
			finding.Next += " --only SESSION.md"
		}
	}
}
