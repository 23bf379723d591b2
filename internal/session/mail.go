package session

import "slices"

// Message is a notice in words that waits for an event which reaches its audience.
// Each half is given when it can be.
type Message struct {
	Kind  string `json:"kind,omitempty"`
	User  string `json:"user,omitempty"`
	Model string `json:"model,omitempty"`
	// Outdated are the files that Model says have changed, which no other notice need repeat.
	Outdated []string `json:"outdated,omitempty"`
	// Step is set on one that an undo of that step of the history makes stale.
	Step string `json:"step,omitempty"`
	// OfContext is set on one that a compaction makes stale.
	OfContext bool `json:"of_context,omitempty"`
}

const (
	mailSection Section[[]Message] = "mail"

	maxMail = 10
)

// Post leaves a message for the session, unless the same is waiting.
func (r *Record) Post(message Message) {
	r.Ledger().Suspect(message.Outdated)
	mail := mailSection.Of(r)
	if !slices.ContainsFunc(*mail, func(other Message) bool { return other.User == message.User && other.Model == message.Model }) {
		*mail = Latest(append(*mail, message), maxMail)
	}
}

// WithdrawNewsOf drops what is still waiting to be told of a step.
func (r *Record) WithdrawNewsOf(step string) {
	mail := mailSection.Of(r)
	*mail = slices.DeleteFunc(*mail, func(message Message) bool { return message.Step == step })
}

// TakeMail returns the halves for those who can hear them now, and keeps the rest.
func (r *Record) TakeMail(toUser, toModel bool) (taken []Message) {
	if mailSection.IsEmpty(r) {
		return nil
	}
	var waiting []Message
	for _, message := range *mailSection.Of(r) {
		part := Message{Kind: message.Kind}
		if toUser {
			part.User, message.User = message.User, ""
		}
		if toModel {
			part.Model, message.Model = message.Model, ""
			r.Ledger().MarkTold(message.Outdated)
		}
		if part.User+part.Model != "" {
			taken = append(taken, part)
			message.Kind = "" // the report lists it once
		}
		if message.User+message.Model != "" {
			waiting = append(waiting, message)
		}
	}
	*mailSection.Of(r) = waiting
	return taken
}

func (r *Record) dropMailOfContext() {
	mail := mailSection.Of(r)
	*mail = slices.DeleteFunc(*mail, func(message Message) bool { return message.OfContext })
}
