// Package hatch tells from what happens in a session whether it is degrading.
//
// Observe takes in each event: it keeps a table of the files that the agent
// relies on and a trail of its latest calls. Assess turns those into five checks
// (recall, progress, errors, files, scope), a level, and the steps that correct
// it. A false alarm costs more than a miss, so a change that may be the agent's
// own is its own, and a session that is merely long hears nothing.
package hatch
