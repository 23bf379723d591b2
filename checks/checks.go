// Package checks holds the vocabulary that the four checks share.
//
// Each check is a package below this one: facts in, findings out. None decides
// when to speak or how to print; hooks and cmd do.
package checks

// Notice is something said once during a session, in words for each audience.
// It states facts, and never orders the agent to stop.
type Notice struct {
	User  string // "" keeps it from the user
	Model string // "" keeps it from the model
}
