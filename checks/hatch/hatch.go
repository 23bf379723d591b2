// Package hatch tells from a session's Record whether it is degrading.
//
// Assess turns the Record into five checks (recall, progress, errors, files,
// scope), a level, and the steps that correct it. Rules say what of that the
// session has to hear. A new notice is one function, and one entry in Rules.
//
// A false alarm costs more than a miss, so a session that is merely long hears nothing.
package hatch
