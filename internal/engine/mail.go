package engine

// Mail is the Rule that gives a session the messages that were left for it.
func Mail(step *Step) ([]Notice, error) {
	var notices []Notice
	// A sub-agent's reply is not its parent's, but the user sees it.
	for _, message := range step.Record.TakeMail(step.Event.Reach.User, step.Reaches(Model)) {
		notices = append(notices, Notice{Kind: message.Kind, Words: Say(Text{User: message.User, Model: message.Model})})
	}
	return notices, nil
}
