package workspace

import (
	"errors"

	"golang.org/x/sys/windows"
)

// isHeldOpen knows the errors of a rename onto, or from, a file that is open without leave to delete it.
func isHeldOpen(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
