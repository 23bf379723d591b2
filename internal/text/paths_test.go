package text

import "testing"

func TestPathWithin(t *testing.T) {
	if !PathWithin("/a", "/a") || !PathWithin("/a", "/a/b") || !PathWithin("/", "/a") || PathWithin("/a", "/ab") || PathWithin("", "/a") {
		t.Error("a path is within a folder only by whole parts")
	}
}
