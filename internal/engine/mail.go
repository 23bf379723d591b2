package engine

// Mail is the Rule that gives a session the messages that were left for it.
func Mail(step *Step) ([]Notice, error) {
	var notices []Notice
	// Clients show a sub-agent's replies only in its own transcript, if at all.
	toUser := step.Event.Reach.User && !step.Event.SubAgent
	for _, message := range step.Record.TakeMail(toUser, step.Reaches(Model)) {
		notices = append(notices, Notice{Kind: message.Kind, Words: Say(Text{User: message.User, Model: message.Model})})
	}
	return notices, nil
}
