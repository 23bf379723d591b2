//go:build !windows

package workspace

// isHeldOpen is never true here: a rename replaces a file whoever has it open.
func isHeldOpen(error) bool { return false }
