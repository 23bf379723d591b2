//go:build !linux && !darwin && !windows

package workspace

// birthmark tells a folder from any other. Here that is only its path.
func birthmark(dir string) string { return dir }
