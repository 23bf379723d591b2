package prompt

import "coco/internal/text"

// Remark is what a message of the agent's says of trouble.
type Remark struct {
	Diagnoses bool // it names a cause
	Concedes  bool // it agrees that it was wrong
	Retries   bool // it says that its last try has failed
	SumsUp    bool // it looks back on work that is done
}

// ReadRemark reads the opening of a message. Further on, the same words explain or sum up.
func ReadRemark(message string) Remark {
	const openingChars = 300
	said := tagsOf(agentRows, text.Clip(message, openingChars))
	return Remark{Diagnoses: said.has(diagnoses), Concedes: said.has(concedes), Retries: said.has(retries), SumsUp: said.has(sumsUp)}
}

// AdmitsFailure reports whether the agent says, anywhere in a message, that a check does not pass.
func AdmitsFailure(message string) bool {
	return tagsOf(agentRows, text.ClipMiddle(message, readChars)).has(admits)
}
